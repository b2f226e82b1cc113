import { useQuery } from "@tanstack/react-query";
import { executionsQuery } from "../api/queries";
import { Panel } from "../ui/Layout";
import { ExecutionTable } from "./ExecutionTable";

/** The runs that ended on a commit without starting on it, as the one that made it did. With none, it is left out. */
export function MovedHere({ commit }: { commit: string }) {
  const { data } = useQuery(executionsQuery({ moved_to: commit, limit: 10 }));
  if (!data?.items.length) return null;
  return (
    <Panel title="HEAD moved to this commit during" flush>
      <ExecutionTable executions={data.items} label="Runs that moved HEAD" />
    </Panel>
  );
}
