// Places in a log have addresses: #L12 is a line, and #S2 the second step.
import type { ComponentProps, MouseEvent } from "react";
import { navigate, useLocationProperty } from "wouter/use-browser-location";
import type { Log } from "./log";

export function useAnchor(): string {
  return useLocationProperty(() => location.hash.slice(1));
}

export function rowOfAnchor(log: Log, anchor: string): number | undefined {
  const [, kind, number] = /^([LS])(\d+)$/.exec(anchor) ?? [];
  if (!kind) return undefined;
  return kind === "L" ? log.rowOfLine(Number(number)) : log.stepRows[Number(number) - 1];
}

// A bare #anchor would be resolved against <base>.
export function hrefOf(anchor: string): string {
  return `${location.pathname}${location.search}#${anchor}`;
}

/** The line that begins nearest to a row, going one way from it and starting with the row itself. */
export function lineFrom(log: Log, index: number, by: 1 | -1): number | undefined {
  for (let at = index; ; at += by) {
    const row = log.at(at);
    if (!row) return undefined;
    if (row.kind !== "step" && !row.continued) return row.line;
  }
}

export function AnchorLink({ anchor, ...props }: ComponentProps<"a"> & { anchor: string }) {
  const href = hrefOf(anchor);

  function onClick(event: MouseEvent) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    navigate(href, { replace: true });
  }
  return <a href={href} onClick={onClick} {...props} />;
}
