import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { executionsQuery } from "../api/queries";
import type { ExecutionQuery } from "../api/types";
import { executionsLink } from "../lib/links";
import { RunButton } from "../run/RunButton";
import { RequestError } from "../ui/Callout";
import { Card, Loading, Page } from "../ui/Layout";
import { NoMatch } from "../ui/NoMatch";
import { Pager } from "../ui/Pager";
import { ExecutionTable } from "./ExecutionTable";
import { FilterBar } from "./FilterBar";
import { useFilters } from "./filters";
import { MovedHere } from "./MovedHere";
import { NoExecutions } from "./NoExecutions";

export default function ExecutionsPage() {
  const { filters, cursor } = useFilters();
  // Whatever the URL holds goes to the server, which says what is wrong with it.
  const query = executionsQuery({ ...filters, cursor } as ExecutionQuery);
  const { data, error, isPending, isPlaceholderData } = useQuery({
    ...query,
    placeholderData: keepPreviousData,
  });
  const narrowed = Object.keys(filters).length > 0 || cursor !== undefined;

  return (
    <Page title="Executions" actions={<RunButton />}>
      <FilterBar />
      <RequestError error={error} />
      {isPending && <Loading />}
      {data && (
        <div aria-busy={isPlaceholderData} className="fades-when-busy">
          <Card>
            {data.items.length > 0 ? (
              <ExecutionTable executions={data.items} />
            ) : narrowed ? (
              <NoMatch noun="execution" all="/executions">
                A commit finds the runs that started on it. A path is relative to the repository’s root, and
                finds only the writers that changed it.
              </NoMatch>
            ) : (
              <NoExecutions />
            )}
          </Card>
        </div>
      )}
      {filters.commit && <MovedHere commit={filters.commit} />}
      <Pager
        newest={cursor && executionsLink(filters)}
        older={data?.next_cursor && executionsLink({ ...filters, cursor: data.next_cursor })}
      />
    </Page>
  );
}
