import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { executionsQuery } from "../api/queries";
import type { Execution } from "../api/types";
import { isCommand, shortName } from "../lib/commandLine";
import { executionLink } from "../lib/links";
import { Answer, headline, NoAnswer } from "../ui/Answer";
import { Badge } from "../ui/Badge";
import { CommitLink } from "../ui/Git";
import { Label, lookOfState } from "../ui/State";
import { RelativeTime } from "../ui/Time";
import { useVerdict } from "../verified/verdict";

const question = "Failed last";

export function LastFailure({ failures }: { failures?: Execution[] }) {
  const [last] = failures ?? [];
  if (last) return <Failure execution={last} />;
  return <NoAnswer question={question} word={failures ? "Nothing has failed" : "Unknown"} />;
}

function Failure({ execution }: { execution: Execution }) {
  const { id, title, repository, created_at, finished_at = created_at } = execution;
  const later = useLaterPass(execution);

  const detail = (
    <>
      <Label {...lookOfState(execution)} />
      <span className="shrink-0">
        <RelativeTime at={finished_at} />
      </span>
      {execution.retracted && <Badge title={execution.retracted.why}>retracted</Badge>}
      {later && (
        <Link href={executionLink(later.id)} className="link truncate">
          A later run passed
        </Link>
      )}
    </>
  );
  return (
    <Answer question={question} detail={detail}>
      <Link href={executionLink(id)} title={title} className={`truncate hover:underline ${headline}`}>
        {title}
      </Link>
      {repository?.commit && <CommitLink commit={repository.commit} />}
    </Answer>
  );
}

/** A later pass of the same command, variant and branch, if the server counts it and calls its content verified. */
function useLaterPass(failure: Execution): Execution | undefined {
  const { capability, variant, repository, created_at, finished_at = created_at } = failure;
  // With no branch, only its own commit is known to be the same work.
  const line = repository?.branch ? { branch: repository.branch } : { commit: repository?.commit };
  // Only for a command: the runs of other capabilities differ too much to make up for each other.
  const passes = useQuery({
    ...executionsQuery({ capability, ...line, state: "succeeded", limit: 20 }),
    enabled: isCommand(capability) && Boolean(line.branch ?? line.commit),
  });
  const pass = passes.data?.items
    .filter((each) => Date.parse(each.created_at) > Date.parse(created_at))
    .filter((each) => Date.parse(each.finished_at ?? each.created_at) > Date.parse(finished_at))
    .find((each) => each.counts && each.variant === variant);
  const { verdict } = useVerdict({ content: pass?.repository?.content, command: [shortName(capability)] });
  return verdict?.verified ? pass : undefined;
}
