import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { historyQuery } from "../api/queries";
import type { HistoryFilter } from "../api/types";
import { Button } from "../ui/Button";
import { RequestError } from "../ui/Callout";
import { Card, Loading } from "../ui/Layout";
import { byDay } from "./days";
import { Entry } from "./Entry";

interface Props {
  filter: HistoryFilter;
  /** Shown when no line matches. */
  empty: ReactNode;
  /** Set on a task's own page, which shows only that task's lines. */
  story?: boolean;
}

/** The ledger's lines under a filter, newest first, kept live. */
export function Timeline({ filter, empty, story }: Props) {
  const history = useInfiniteQuery({ ...historyQuery(filter), placeholderData: keepPreviousData });
  if (history.isPending) return <Loading />;
  if (!history.data) return <RequestError error={history.error} />;

  const Day = story ? "h3" : "h2";
  const days = byDay(history.data.pages);
  return (
    <>
      {history.isRefetchError && <RequestError error={history.error} />}
      <div aria-busy={history.isPlaceholderData} className="fades-when-busy">
        <Card>
          {days.length === 0 && empty}
          {days.map(({ name, entries }) => (
            <div key={name} className="not-first:border-t">
              <Day className="sticky top-12 z-10 border-b bg-raised px-3 py-1 text-xs/5 font-medium text-muted">
                {name}
              </Day>
              <ol aria-label={name} className="divide-y">
                {entries.map(({ key, item }) => (
                  <Entry key={key} item={item} filter={filter} story={story} />
                ))}
              </ol>
            </div>
          ))}
        </Card>
      </div>
      {history.isFetchNextPageError && <RequestError error={history.error} />}
      {history.hasNextPage && (
        <div className="self-center">
          <Button onClick={() => void history.fetchNextPage()} aria-busy={history.isFetchingNextPage}>
            {history.isFetchingNextPage ? "Loading…" : "Show older"}
          </Button>
        </div>
      )}
    </>
  );
}
