import type { HistoryItem } from "../api/types";

interface Day {
  name: string;
  entries: { key: string; item: HistoryItem }[];
}

const dayFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "full" });

/** The lines of these pages, newest first, by the reader's calendar days. */
export function byDay(pages: { items: HistoryItem[] }[]): Day[] {
  const days: Day[] = [];
  // Lines have no id and two may be equal, so a key is the line and how often it came before.
  const seen = new Map<string, number>();
  for (const item of pages.flatMap(({ items }) => items.toReversed())) {
    const count = seen.get(item.line) ?? 0;
    seen.set(item.line, count + 1);
    const name = dayFormat.format(new Date(item.ts));
    if (days.at(-1)?.name !== name) days.push({ name, entries: [] });
    days.at(-1)?.entries.push({ key: `${count} ${item.line}`, item });
  }
  return days;
}
