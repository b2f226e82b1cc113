import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { Download, History } from "lucide-react";
import { Link } from "wouter";
import { apiUrl } from "../api/base";
import { historyQuery } from "../api/queries";
import { historyLink, withQuery } from "../lib/links";
import { useSearchKey } from "../lib/useHotkey";
import { useUrlFilters } from "../lib/useUrlFilters";
import { useRefusal } from "../session/roles";
import { buttonClass } from "../ui/Button";
import { CodeBlock } from "../ui/Copy";
import { ChoiceFilter, type Choices, TextFilter } from "../ui/Filter";
import { Empty, Page } from "../ui/Layout";
import { NoMatch } from "../ui/NoMatch";
import { Refusal } from "../ui/Refusal";
import { SinceFilter, UntilFilter } from "../ui/TimeFilter";
import { DamageNotice } from "./DamageNotice";
import { Integrity } from "./Integrity";
import { kinds } from "./kinds";
import { Timeline } from "./Timeline";

const eventChoices: Choices = Array.from(kinds, ([event, { word }]) => [event, word]);

export default function HistoryPage() {
  const { filters, bind } = useUrlFilters(["task", "event", "since", "until"], historyLink);
  const narrowed = Object.keys(filters).length > 0;
  // The timeline's own query, so it costs no second request.
  const history = useInfiniteQuery({ ...historyQuery(filters), placeholderData: keepPreviousData });
  const newest = history.data?.pages[0];
  const searchKey = useSearchKey();

  const exportAll = (
    <a href={apiUrl("ledger")} download="ledger.jsonl" className={buttonClass()}>
      <Download aria-hidden />
      Export the ledger
    </a>
  );
  return (
    <Page title="History" actions={exportAll}>
      <Integrity />
      <div role="search" aria-label="Filters" className="grid grid-cols-2 gap-2 xl:grid-cols-4">
        <div className="max-xl:col-span-2">
          <TextFilter {...bind("task")} label="Task" placeholder="id" {...searchKey} />
        </div>
        <ChoiceFilter {...bind("event")} label="Event" choices={eventChoices} />
        <SinceFilter {...bind("since")} />
        <UntilFilter {...bind("until")} />
        {narrowed && (
          <div className="col-span-2 flex items-center gap-2">
            <Link href="/history" className={buttonClass("quiet")}>
              Clear
            </Link>
            {newest && newest.items.length > 0 && (
              <a
                href={apiUrl(withQuery("history", { ...filters, all: "true", format: "jsonl" }))}
                download="history.jsonl"
                className={buttonClass("quiet")}
              >
                <Download aria-hidden />
                Export the selection
              </a>
            )}
          </div>
        )}
      </div>
      {newest && newest.damaged > 0 && <DamageNotice count={newest.damaged} />}
      <Timeline
        filter={filters}
        empty={
          narrowed ? (
            <NoMatch noun="event" all="/history">
              Filters combine, and a task is found by its whole id.
            </NoMatch>
          ) : (
            <NoneYet />
          )
        }
      />
    </Page>
  );
}

function NoneYet() {
  const refusal = useRefusal("admin", "Importing");
  return (
    <Empty icon={History} title="The ledger is empty">
      <p>Each run leaves a line here. Start one, or bring in a ledger that you already have:</p>
      <CodeBlock text="majordomus ledger import ledger.jsonl" what="the command" />
      <Refusal reason={refusal} />
      <Link href="/run" className={buttonClass()}>
        Choose a command
      </Link>
    </Empty>
  );
}
