import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { executionsQuery } from "../api/queries";
import type { Execution } from "../api/types";
import { isCommand } from "../lib/commandLine";
import { executionLink } from "../lib/links";
import { Answer, headline, NoAnswer } from "../ui/Answer";
import { CommitLink } from "../ui/Git";
import { Label, lookOfState } from "../ui/State";
import { RelativeTime } from "../ui/Time";

const question = "Failed last";

export function LastFailure({ failures }: { failures?: Execution[] }) {
  const [last] = failures ?? [];
  if (last) return <Failure execution={last} />;
  return <NoAnswer question={question} word={failures ? "Nothing has failed" : "Unknown"} />;
}

function Failure({ execution }: { execution: Execution }) {
  const { id, title, capability, repository, created_at, finished_at = created_at } = execution;
  // Only a command does the same each time.
  const passes = useQuery({
    ...executionsQuery({ capability, state: "succeeded", limit: 1 }),
    enabled: isCommand(capability),
  });
  const later = passes.data?.items.find((pass) => Date.parse(pass.created_at) > Date.parse(created_at));

  const detail = (
    <>
      <Label {...lookOfState(execution)} />
      <span className="shrink-0">
        <RelativeTime at={finished_at} />
      </span>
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
