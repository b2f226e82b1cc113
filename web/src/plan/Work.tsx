import { useQueries, useQuery } from "@tanstack/react-query";
import { issueTasksQuery } from "../api/plan";
import { executionQuery, executionsQuery, taskQuery } from "../api/queries";
import type { Execution, PlanDetail, Task } from "../api/types";
import { ExecutionTable } from "../execution/ExecutionTable";
import { proveCapability, provedBy, startCommand } from "../lib/commandLine";
import { Notes } from "../task/Notes";
import { TaskTable } from "../task/TaskTable";
import { RequestError } from "../ui/Callout";
import { CodeBlock } from "../ui/Copy";
import { Panel } from "../ui/Layout";

/** What was done for an issue: its newest tasks, with their notes and runs. */
export function Work({ issue }: { issue: PlanDetail }) {
  const { data, error } = useQuery(issueTasksQuery(issue.id));
  if (!data) return <RequestError error={error} />;
  const tasks = data.items;
  return (
    <>
      {tasks.length > 0 && (
        <Panel title="Tasks" flush>
          <TaskTable name="Tasks" tasks={tasks} />
          {data.next_cursor && (
            <p className="border-t p-3 text-muted">These are the newest {tasks.length}.</p>
          )}
        </Panel>
      )}
      {tasks.length === 0 && issue.status === "READY" && (
        <Panel title="Tasks">
          <p className="text-muted">None yet. To take it up, run this in your checkout:</p>
          <CodeBlock text={startCommand(issue.id)} what="the command that starts it" />
        </Panel>
      )}
      <TaskNotes tasks={tasks} />
      <Runs issue={issue} tasks={tasks} />
    </>
  );
}

function TaskNotes({ tasks }: { tasks: Task[] }) {
  const details = useQueries({ queries: tasks.map(({ id }) => taskQuery(id)) });
  const notes = details.toReversed().flatMap(({ data }) => data?.notes ?? []);
  const loaded = details.every(({ isPending }) => !isPending);
  return (
    <>
      <RequestError error={details.find(({ error }) => error)?.error} />
      {loaded && notes.length > 0 && <Notes notes={notes} />}
    </>
  );
}

// The executions that only write a task’s or the plan’s records.
const bookkeeping = /^(task|decision|question|plan)\./;
const mostRuns = 15;

/** An issue's runs: those of its tasks, those of its validation, and those that its evidence cites. */
function Runs({ issue: { id, evidence }, tasks }: { issue: PlanDetail; tasks: Task[] }) {
  const ofTasks = useQueries({ queries: tasks.map((task) => executionsQuery({ task: task.id, limit: 50 })) });
  const validations = useQuery(executionsQuery({ capability: proveCapability, limit: 50 }));
  const citedIds = new Set(evidence.flatMap(({ proof }) => proof?.execution_id ?? []));
  const cited = useQueries({ queries: [...citedIds].map(executionQuery) });

  const bears = ({ capability, input }: Execution) =>
    capability === proveCapability ? provedBy(capability, input) === id : !bookkeeping.test(capability);
  const found = [
    ...[...ofTasks, validations].flatMap(({ data }) => data?.items.filter(bears) ?? []),
    ...cited.flatMap(({ data }) => data ?? []),
  ];
  const byId = new Map(found.map((run) => [run.id, run]));
  const runs = [...byId.values()].toSorted(
    (one, other) => Date.parse(other.created_at) - Date.parse(one.created_at),
  );
  return (
    <>
      <RequestError error={[...ofTasks, validations, ...cited].find(({ error }) => error)?.error} />
      {runs.length > 0 && (
        <Panel title="Runs" flush>
          <ExecutionTable executions={runs.slice(0, mostRuns)} />
          {runs.length > mostRuns && (
            <p className="border-t p-3 text-muted">These are the newest {mostRuns}.</p>
          )}
        </Panel>
      )}
    </>
  );
}
