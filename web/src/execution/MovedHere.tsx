import { useQuery } from "@tanstack/react-query";
import { executionsQuery } from "../api/queries";
import { Panel } from "../ui/Layout";
import { ExecutionTable } from "./ExecutionTable";

/** The runs during which HEAD moved to this commit, such as the run that made it, if any. */
export function MovedHere({ commit }: { commit: string }) {
  const { data } = useQuery(executionsQuery({ moved_to: commit, limit: 10 }));
  if (!data?.items.length) return null;
  return (
    <Panel title="HEAD moved to this commit during" flush>
      <ExecutionTable executions={data.items} label="Runs that moved HEAD" />
    </Panel>
  );
}
