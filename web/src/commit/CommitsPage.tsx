import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { GitCommitHorizontal } from "lucide-react";
import { useId } from "react";
import { Link } from "wouter";
import { branchesQuery, type CommitGrid, gridQuery } from "../api/commits";
import { commitsLink } from "../lib/links";
import { useSearchKey } from "../lib/useHotkey";
import { useSteady } from "../lib/useSteady";
import { useUrlFilters } from "../lib/useUrlFilters";
import { buttonClass } from "../ui/Button";
import { Callout, Diagnostics, FaultCallout, RequestError } from "../ui/Callout";
import { ChoiceFilter, TextFilter } from "../ui/Filter";
import { Card, Empty, Loading, Page, Panel } from "../ui/Layout";
import { Pager } from "../ui/Pager";
import { Branches } from "./Branches";
import { Grid } from "./Grid";
import { Legend } from "./Legend";

export default function CommitsPage() {
  const { filters, cursor, bind } = useUrlFilters(["rev", "gate"], commitsLink);
  const searchKey = useSearchKey();
  const suggestions = useId();
  const { data, error } = useSteady(useQuery(gridQuery({ ...filters, cursor })));
  // The last answer's choices stay while the next one loads, so that a control keeps the focus.
  const listed = useQuery({ ...branchesQuery(filters.gate), placeholderData: keepPreviousData });
  const branches = useSteady(listed);
  const { base, gates = data?.gates ?? [], items = [] } = branches.data ?? {};

  // The grid is hidden after a failed refresh, as it may be stale. It waits for the branches, which would push it down.
  const settled = branches.error !== null || (branches.data !== undefined && !listed.isPlaceholderData);
  const grid = settled && !error ? data : undefined;
  const onDefault = !cursor && grid?.rev === base;

  return (
    <Page title="Commits" subtitle="Which commits are proven, and by what?">
      <div
        role="search"
        aria-label="Filters"
        className="grid grid-cols-2 gap-2 lg:grid-cols-[20rem_14rem_auto]"
      >
        <div className={gates.length > 0 ? undefined : "max-lg:col-span-2"}>
          <TextFilter {...bind("rev")} label="Branch" placeholder={base} list={suggestions} {...searchKey} />
        </div>
        <datalist id={suggestions}>
          {base && <option value={base} />}
          {items.map(({ name }) => (
            <option key={name} value={name} />
          ))}
        </datalist>
        {gates.length > 0 && (
          <ChoiceFilter
            {...bind("gate")}
            label="Gate"
            none="None"
            choices={gates.map((name) => [name, name])}
          />
        )}
        {Object.keys(filters).length > 0 && (
          <div className="flex items-center">
            <Link href="/commits" className={buttonClass("quiet")}>
              Clear
            </Link>
          </div>
        )}
      </div>
      <RequestError error={error ?? branches.error} />
      {!grid && !error && <Loading />}
      {grid && (
        <>
          <Problem grid={grid} />
          <Diagnostics diagnostics={grid.diagnostics} />
          {onDefault && branches.data && !branches.error && <Branches branches={branches.data} />}
          <Commits grid={grid} />
          <Pager
            newest={cursor && commitsLink(filters)}
            older={grid.next_cursor && commitsLink({ ...filters, cursor: grid.next_cursor })}
          />
        </>
      )}
    </Page>
  );
}

function Problem({ grid: { problem, gates } }: { grid: CommitGrid }) {
  if (!problem) return null;
  if (problem.cause !== "nothing_to_check") return <FaultCallout fault={problem} />;
  const how = "in the server’s majordomus.yaml, as in `verify: [lint, test]`.";
  return (
    <Callout
      severity="info"
      suggestion={`${gates.length > 0 ? "Choose a gate above, or list" : "List"} them ${how}`}
    >
      Say which commands must pass, and each gets a column here.
    </Callout>
  );
}

function Commits({ grid }: { grid: CommitGrid }) {
  if (grid.items.length === 0) {
    return (
      <Card>
        <Empty icon={GitCommitHorizontal} title="There is no commit yet">
          <p>Make the first one in the served checkout, and it appears here with its checks.</p>
        </Empty>
      </Card>
    );
  }
  return (
    <Panel title={grid.rev} flush tools={grid.checks.length > 0 && <Legend />}>
      <Grid grid={grid} />
    </Panel>
  );
}
