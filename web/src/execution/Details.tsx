import { Link } from "wouter";
import { isObject } from "../api/json";
import type { Execution } from "../api/types";
import { formatActor, shortId } from "../lib/format";
import { executionLink, executionsLink, recordLink, taskLink } from "../lib/links";
import { CopyButton } from "../ui/Copy";
import { EffectBadge } from "../ui/Effect";
import { Fact, Facts, Panel } from "../ui/Layout";
import { RelativeTime } from "../ui/Time";
import { Retract } from "../verified/Rulings";

export function Details({ execution }: { execution: Execution }) {
  const { capability, effect, actor, parent_id, task_id } = execution;
  const { started_at, finished_at, repository = {} } = execution;
  const record = recordOf(execution);
  // Only an ended run of a check says whether it counts.
  const retractable = execution.counts !== undefined && !execution.retracted;
  const ids = {
    Tree: repository.tree,
    Content: repository.content,
    "End commit": repository.end_commit,
    "End tree": repository.end_tree,
  };

  return (
    <Panel title="Details">
      <Facts>
        <Fact name="Capability">
          <Link href={executionsLink({ capability })} className="link font-mono text-xs">
            {capability}
          </Link>
        </Fact>
        <Fact name="Effect">
          <EffectBadge effect={effect} />
        </Fact>
        <Fact name="Actor">
          <Link href={executionsLink({ actor: actor.name })} className="link">
            {formatActor(actor)}
          </Link>
        </Fact>
        <Fact name="Parent">
          {parent_id && (
            <Link href={executionLink(parent_id)} className="link font-mono text-xs">
              {parent_id}
            </Link>
          )}
        </Fact>
        <Fact name="Task">
          {task_id && (
            <Link href={taskLink(task_id)} className="link font-mono text-xs">
              {task_id}
            </Link>
          )}
        </Fact>
        <Fact name="In the plan">
          {record && (
            <Link href={recordLink(record)} className="link font-mono text-xs">
              {record}
            </Link>
          )}
        </Fact>
        <Fact name="Started">{started_at && <RelativeTime at={started_at} />}</Fact>
        <Fact name="Finished">{finished_at && <RelativeTime at={finished_at} />}</Fact>
        {Object.entries(ids).map(([name, id]) => (
          <Fact key={name} name={name}>
            {id && (
              <CopyButton text={id} what={`the ${name.toLowerCase()}`}>
                {shortId(id)}
              </CopyButton>
            )}
          </Fact>
        ))}
        <Fact name="Undisturbed">
          {repository.undisturbed === true && "Yes, its start content held to the end"}
          {repository.undisturbed === false && "No, it does not speak for its start content"}
          {repository.undisturbed === undefined && <span className="text-muted">Unknown</span>}
        </Fact>
      </Facts>
      {retractable && <Retract id={execution.id} />}
    </Panel>
  );
}

/** The issue or milestone that one of the plan's capabilities was about. */
function recordOf({ capability, input, output }: Execution): string | undefined {
  if (!capability.startsWith("plan.")) return undefined;
  return [output, input].map((value) => isObject(value) && value.id).find((id) => typeof id === "string");
}
