import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Activity, Play, SearchX } from "lucide-react";
import { Link } from "wouter";
import { executionsQuery } from "../api/queries";
import type { ExecutionQuery } from "../api/types";
import { executionsLink } from "../lib/links";
import { useRefusal } from "../session/roles";
import { buttonClass } from "../ui/Button";
import { RequestError } from "../ui/Callout";
import { Card, Empty, Loading, Page } from "../ui/Layout";
import { Pager } from "../ui/Pager";
import { Refusal } from "../ui/Refusal";
import { ExecutionTable } from "./ExecutionTable";
import { FilterBar } from "./FilterBar";
import { useFilters } from "./filters";

export default function ExecutionsPage() {
  const { filters, cursor } = useFilters();
  // Whatever the URL holds goes to the server, which says what is wrong with it.
  const query = executionsQuery({ ...filters, cursor } as ExecutionQuery);
  const { data, error, isPending, isPlaceholderData } = useQuery({
    ...query,
    placeholderData: keepPreviousData,
  });
  const narrowed = Object.keys(filters).length > 0 || cursor !== undefined;

  const refusal = useRefusal("operator", "Running a command");
  const run = !refusal && (
    <Link href="/run" className={buttonClass("primary")}>
      <Play aria-hidden />
      Run
    </Link>
  );
  return (
    <Page title="Executions" actions={run}>
      <FilterBar />
      <RequestError error={error} />
      {isPending && <Loading />}
      {data && (
        <div
          aria-busy={isPlaceholderData}
          className="transition-opacity aria-busy:opacity-50 aria-busy:delay-200"
        >
          <Card>
            {data.items.length > 0 ? (
              <ExecutionTable executions={data.items} />
            ) : narrowed ? (
              <NoMatch />
            ) : (
              <NoneYet refusal={refusal} />
            )}
          </Card>
        </div>
      )}
      <Pager
        newest={cursor && executionsLink(filters)}
        older={data?.next_cursor && executionsLink({ ...filters, cursor: data.next_cursor })}
      />
    </Page>
  );
}

function NoneYet({ refusal }: { refusal?: string }) {
  return (
    <Empty icon={Activity} title="Nothing has run yet">
      <p>
        Each run is recorded here with its commit and what it changed. Start one from this page, or with{" "}
        <code className="text-xs whitespace-nowrap text-ink">majordomus run NAME</code>.
      </p>
      {refusal ? (
        <Refusal reason={refusal} />
      ) : (
        <Link href="/run" className={buttonClass()}>
          Choose a command
        </Link>
      )}
    </Empty>
  );
}

function NoMatch() {
  return (
    <Empty icon={SearchX} title="No execution matches">
      <p>A path is relative to the repository’s root, and finds only the writers that changed it.</p>
      <Link href="/executions" className={buttonClass()}>
        Clear the filters
      </Link>
    </Empty>
  );
}
