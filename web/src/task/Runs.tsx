import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { executionsQuery } from "../api/queries";
import { ExecutionTable } from "../execution/ExecutionTable";
import { executionsLink } from "../lib/links";
import { RequestError } from "../ui/Callout";
import { Panel } from "../ui/Layout";

// These only write the task's ledger lines, which the Story section already shows.
const bookkeeping = /^(task|decision|question)\./;

/** The newest runs that were made for a task. With no execution at all, it is left out. */
export function Runs({ task }: { task: string }) {
  const { data, error } = useQuery(executionsQuery({ task, limit: 50 }));
  if (!data?.items.length) return <RequestError error={error} />;

  const runs = data.items.filter(({ capability }) => !bookkeeping.test(capability)).slice(0, 10);
  const all = (
    <Link href={executionsLink({ task })} className="link ml-auto">
      See all its executions
    </Link>
  );
  return (
    <Panel title="Runs" tools={all} flush>
      {runs.length > 0 ? (
        <ExecutionTable executions={runs} />
      ) : (
        <p className="p-3 text-muted">
          {data.next_cursor ? "None of its newest executions is a run." : "Nothing has run for it."}
        </p>
      )}
    </Panel>
  );
}
