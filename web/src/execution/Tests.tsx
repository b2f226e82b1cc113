import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useRef } from "react";
import { Link } from "wouter";
import {
  type RunTestsQuery,
  runTestsQuery,
  type TestCounts,
  type TestName,
  type VanishedTests,
} from "../api/execution";
import type { Execution } from "../api/types";
import { formatCount } from "../lib/format";
import { executionLink, withQuery } from "../lib/links";
import { useUrlFilters } from "../lib/useUrlFilters";
import { buttonClass } from "../ui/Button";
import { RequestError } from "../ui/Callout";
import { ChoiceFilter, TextFilter } from "../ui/Filter";
import { Panel } from "../ui/Layout";
import { testOutcomes } from "../ui/State";
import { diagnosticOf } from "./diagnostics";
import { formatTests, outcomes } from "./testCounts";
import { TestLink, TestRow } from "./TestRow";

// Few, as the log is below them.
const limit = 20;
const choices = outcomes.map((outcome) => [outcome, testOutcomes[outcome].word] as const);

export function Tests({ execution }: { execution: Execution }) {
  const { id, tests } = execution;
  if (!tests) return null;
  if (outcomes.some((outcome) => tests[outcome] > 0)) return <Results id={id} counts={tests} />;
  return <NoResults id={id} toldAbove={diagnosticOf(execution, "no_tests") !== undefined} />;
}

/** A run without tests has nothing to list or filter, but it may lack tests that ran before. */
function NoResults({ id, toldAbove }: { id: string; toldAbove: boolean }) {
  const vanished = useVanished(id);
  if (toldAbove && !vanished) return null;
  return (
    <Panel title="Tests" flush>
      {vanished ? <Vanished {...vanished} /> : <p className="p-3 text-muted">No test ran.</p>}
    </Panel>
  );
}

/** The tests that passed on the default branch and did not run here, if any. Only the first page has them. */
function useVanished(id: string): VanishedTests | undefined {
  const vanished = useQuery(runTestsQuery(id, { limit })).data?.vanished;
  return vanished && vanished.gone + vanished.skipped > 0 ? vanished : undefined;
}

/** A run's tests, failures first. */
function Results({ id, counts }: { id: string; counts: TestCounts }) {
  const link = (values: Record<string, string | undefined>) => withQuery(executionLink(id), values);
  const { filters, cursor, bind } = useUrlFilters(["outcome", "name"], link);
  const { data: page, error } = useQuery({
    ...runTestsQuery(id, { ...(filters as RunTestsQuery), cursor, limit }),
    placeholderData: keepPreviousData,
  });
  const vanished = useVanished(id);
  const top = useRef<HTMLDivElement>(null);
  const pages = {
    First: cursor && link(filters),
    Next: page?.next_cursor && link({ ...filters, cursor: page.next_cursor }),
  };

  const tools = (
    <>
      <span className="mr-auto text-xs text-muted">{formatTests(counts)}</span>
      <div className="grid grid-cols-2 gap-2 max-sm:mb-1 max-sm:w-full sm:w-88">
        <ChoiceFilter label="Outcome" choices={choices} {...bind("outcome")} />
        <TextFilter label="Name" {...bind("name")} />
      </div>
    </>
  );
  return (
    <div ref={top} className="scroll-mt-16">
      <Panel title="Tests" tools={tools} flush>
        {vanished && <Vanished {...vanished} />}
        <div className="p-3 empty:hidden">
          <RequestError error={error} />
        </div>
        {page?.pruned && <p className="border-b px-3 py-2 text-muted">Only its failures were kept.</p>}
        {page?.items.length === 0 && <p className="p-3 text-muted">No test matches.</p>}
        <ul aria-label="Tests" className="divide-y empty:hidden">
          {page?.items.map((test, index) => (
            <TestRow key={`${cursor} ${index}`} test={test} />
          ))}
        </ul>
        <nav aria-label="Pages of tests" className="flex justify-end gap-2 border-t p-1.5 empty:hidden">
          {Object.entries(pages).map(
            ([name, href]) =>
              href && (
                <Link
                  key={name}
                  href={href}
                  onClick={() => top.current?.scrollIntoView()}
                  className={buttonClass()}
                >
                  {name}
                </Link>
              ),
          )}
        </nav>
      </Panel>
    </div>
  );
}

function Vanished({ default_branch, compared_with, doubt, ...vanished }: VanishedTests) {
  return (
    <div role="note" className="flex flex-col gap-1 border-b bg-warn/6 px-3 py-2 last:border-b-0">
      <p>
        {formatCount(vanished.gone + vanished.skipped, "test")} that{" "}
        <Link href={executionLink(compared_with.execution_id)} className="link underline">
          passed on {default_branch}
        </Link>{" "}
        did not run here. {doubt}
      </p>
      <Missing word="Gone" count={vanished.gone} tests={vanished.gone_tests} />
      <Missing word="Skipped" count={vanished.skipped} tests={vanished.skipped_tests} />
    </div>
  );
}

function Missing({ word, count, tests }: { word: string; count: number; tests: TestName[] }) {
  if (count === 0) return null;
  return (
    <div className="flex gap-x-3">
      <span className="w-18 shrink-0 leading-6 font-medium text-warn">{word}</span>
      <ul aria-label={word} className="min-w-0">
        {tests.map((test, index) => (
          <li key={index} className="flex">
            <TestLink {...test} />
          </li>
        ))}
        {count > tests.length && (
          <li className="text-muted">and {(count - tests.length).toLocaleString("en")} more</li>
        )}
      </ul>
    </div>
  );
}
