import type { TaskDetail } from "../api/types";
import { formatCount } from "../lib/format";
import { Answer, AnswerCard, headline, NoAnswer } from "../ui/Answer";
import { BranchLink, Commit, CommitLink } from "../ui/Git";
import { carried, Label } from "../ui/State";
import { RelativeTime } from "../ui/Time";
import { lookOfTask } from "./looks";
import { lookOfContract, tally } from "./rules";
import type { Fulfilment } from "./useFulfilment";

interface Props {
  task: TaskDetail;
  fulfilment: Fulfilment;
}

/** The top of a task's page: its state, its contract's verdict, and its last commit. */
export function Summary({ task, fulfilment }: Props) {
  return (
    <AnswerCard>
      <State task={task} />
      <Verdict task={task} fulfilment={fulfilment} />
      <RecordedOn task={task} />
    </AnswerCard>
  );
}

function State({ task }: { task: TaskDetail }) {
  const { state, open_questions, updated_at, ended_at } = task;
  const detail =
    state === "active" && open_questions > 0 ? (
      <span className="text-warn">Waiting on {formatCount(open_questions, "open question")}</span>
    ) : (
      <span>
        {ended_at ? "Ended" : "Updated"} <RelativeTime at={ended_at ?? updated_at} />
      </span>
    );
  return (
    <Answer question="State" detail={detail}>
      <span role="status" className={`flex ${headline}`}>
        <Label {...lookOfTask(task)} />
      </span>
    </Answer>
  );
}

function Verdict({ task: { state }, fulfilment: { rules, met = false, outcome, verify, error } }: Props) {
  if (rules) {
    const look = lookOfContract(rules, met);
    // An outcome other than "completed" has few rules, so meeting them must not look like proof.
    const lesser = look.tone === "good" && outcome !== "completed";
    const shown =
      look.tone === "good" && verify?.carried
        ? { ...carried, word: "Contract met, carried" }
        : { ...look, word: `Contract ${look.word.toLowerCase()}` };
    return (
      <Answer question="Verdict" detail={tally(rules, verify) || "Its finish recorded no rules."}>
        <span className={`flex ${headline}`}>
          {lesser ? <span className="text-muted">Not held to the whole contract</span> : <Label {...shown} />}
        </span>
      </Answer>
    );
  }
  if (state !== "active")
    return (
      <NoAnswer question="Verdict" word="Not judged" detail="A handover closed it, which needs no proof." />
    );
  if (error)
    return <NoAnswer question="Verdict" word="Unknown" detail="The contract could not be checked." />;
  return <NoAnswer question="Verdict" word="Checking…" />;
}

function RecordedOn({ task: { commit, start_commit, branch } }: { task: TaskDetail }) {
  const detail = start_commit && (
    <>
      Started on
      <CommitLink commit={start_commit} />
    </>
  );
  return (
    <Answer question="Last recorded on" detail={detail}>
      {commit ? <Commit commit={commit} /> : <span className={`${headline} text-muted`}>No commit</span>}
      {branch && <BranchLink branch={branch} />}
    </Answer>
  );
}
