import type { ReactNode } from "react";
import { isObject } from "../api/json";
import { type Execution, isFinal } from "../api/types";
import { formatActor } from "../lib/format";
import { Answer, AnswerCard, headline, NoAnswer } from "../ui/Answer";
import { Badge } from "../ui/Badge";
import { BranchLink, Commit, CommitLink, PartialBadge, TreeBadge } from "../ui/Git";
import { StateLabel } from "../ui/State";
import { changesOf } from "./changes";
import { ranOwnDefinition } from "./definition";
import { Duration } from "./Duration";
import { Evidence } from "./Evidence";

interface Props {
  execution: Execution;
}

/** Did it pass, on what, and what changed? */
export function Summary({ execution }: Props) {
  return (
    <AnswerCard footer={<Evidence execution={execution} />}>
      <Result execution={execution} />
      <RanOn execution={execution} />
      <Changed execution={execution} />
    </AnswerCard>
  );
}

function Result({ execution }: Props) {
  const { state, awaiting, output, progress, queue, cancelled_by } = execution;
  let detail: ReactNode;
  if (awaiting) {
    detail = "It needs another person’s approval.";
  } else if (state === "queued") {
    detail = queue ? `Waiting for a worker of ${queue}.` : "Waiting for its turn.";
  } else if (cancelled_by && (state === "cancelling" || state === "cancelled")) {
    detail = `By ${formatActor(cancelled_by)}`;
  } else if (progress && !isFinal(state)) {
    const { current, total, message } = progress;
    detail = (
      <>
        <progress
          aria-label="Progress"
          value={total && current}
          max={total}
          className="w-24 shrink-0 accent-accent-solid [border:revert]"
        />
        <span className="truncate">{message ?? (total ? `${current} of ${total}` : current)}</span>
      </>
    );
  } else if (isObject(output) && typeof output.exit_code === "number") {
    detail = `Exit code ${output.exit_code}`;
  }

  return (
    <Answer question="Result" detail={detail}>
      <span role="status" className={`flex ${headline}`}>
        <StateLabel {...execution} />
      </span>
      <span className="text-muted tabular-nums">
        <Duration execution={execution} />
      </span>
    </Answer>
  );
}

function RanOn({ execution }: Props) {
  const { repository, revision, state, started_at, accepted } = execution;
  if (!started_at && revision) {
    return (
      <Answer
        question="Queued for"
        detail={revision.ref ? `What ${revision.ref} named at the time.` : "The served HEAD at the time."}
      >
        <Commit commit={revision.commit} />
        {revision.branch && <BranchLink branch={revision.branch} />}
      </Answer>
    );
  }
  if (!started_at) {
    return isFinal(state) ? (
      <NoAnswer question="Ran on" word="Never started" />
    ) : (
      <NoAnswer question="Ran on" word="Not yet known" detail="It is read at the start." />
    );
  }

  const { commit, subject, branch, clean, partial, redefined } = repository ?? {};
  const detail = (
    <>
      {partial && <PartialBadge />}
      {redefined && (
        <Badge tone="warn" title="This commit defines the command differently. The served definition ran.">
          redefined
        </Badge>
      )}
      {ranOwnDefinition(execution) && (
        <Badge
          tone={accepted ? "neutral" : "warn"}
          title="It ran this content’s own definition, not the served one."
        >
          {accepted ? "redefined, and accepted" : "redefined"}
        </Badge>
      )}
      <span title={subject} className="truncate">
        {commit ? subject : "Git named no commit."}
      </span>
    </>
  );
  return (
    <Answer question="Ran on" detail={detail}>
      {commit ? <Commit commit={commit} /> : <span className={`${headline} text-warn`}>Unknown</span>}
      <TreeBadge clean={clean} />
      {branch ? <BranchLink branch={branch} /> : commit && <span className="text-muted">detached</span>}
    </Answer>
  );
}

function Changed({ execution }: Props) {
  const changes = changesOf(execution);
  const { commit, end_commit } = execution.repository ?? {};
  const colour = {
    some: "",
    none: "",
    unknown: "text-warn",
    unexpected: "text-warn",
    pending: "text-muted",
    untracked: "text-muted",
  }[changes.kind];

  const ended = end_commit !== undefined && changes.kind !== "unknown";
  let detail: ReactNode = changes.detail;
  if (ended && execution.revision) {
    detail = "In a throw-away checkout, which is gone.";
  } else if (ended) {
    detail = (
      <>
        {end_commit === commit ? "HEAD stayed on" : "HEAD moved to"}
        <CommitLink commit={end_commit} />
      </>
    );
  }
  return (
    <Answer question="Changed" detail={detail}>
      <span className={`${headline} ${colour}`}>{changes.headline}</span>
    </Answer>
  );
}
