import { memo } from "react";
import { Link } from "wouter";
import type { CommitGrid, CommitRow } from "../api/commits";
import { shortId } from "../lib/format";
import { commitLink } from "../lib/links";
import { RelativeTime } from "../ui/Time";
import { moveByArrow } from "./arrows";
import { Cell } from "./Cell";
import { lookOfVerdict } from "./looks";
import { Mark } from "./Mark";

/** Up to this many checks, a wide grid has room for horizontal headings and for each state's word. */
const fewChecks = 6;

/** A row for each commit and a column for each check. The headings of both stay in place as it scrolls. */
export function Grid({ grid: { rev, gate, checks, items } }: { grid: CommitGrid }) {
  const roomy = checks.length <= fewChecks;
  const level =
    "@4xl:mx-0 @4xl:w-max @4xl:max-w-32 @4xl:min-w-24 @4xl:px-2 @4xl:leading-4 @4xl:[writing-mode:horizontal-tb] @4xl:rotate-0";
  return (
    <div className={`@container isolate overflow-auto ${roomy ? "" : "max-h-[calc(100dvh-8rem)]"}`}>
      <table aria-label={`Commits of ${rev}`} className="w-full border-separate border-spacing-0">
        <thead className="sticky top-0 z-2 text-xs text-muted">
          <tr className="*:border-b *:bg-surface *:py-2 *:align-bottom *:font-normal">
            <th scope="col" className="sticky left-0 z-1 w-full px-3 text-left">
              Commit
            </th>
            {checks.map((check, index) => (
              <th key={index} scope="col" title={check} className="px-0">
                <div
                  className={`mx-auto max-h-28 w-7 rotate-180 truncate text-left font-mono leading-7 @2xl:max-h-40 [writing-mode:vertical-rl] ${roomy ? level : ""}`}
                >
                  {check}
                </div>
              </th>
            ))}
            <td className="min-w-2" />
          </tr>
        </thead>
        <tbody onKeyDown={moveByArrow}>
          {items.map((row) => (
            <Row key={row.id} row={row} checks={checks} gate={gate} roomy={roomy} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface RowProps {
  row: CommitRow;
  checks: string[];
  gate?: string;
  roomy: boolean;
}

// A live update changes a few rows of a grid that may have thousands of cells.
const Row = memo(function Row({ row, checks, gate, roomy }: RowProps) {
  const { id, subject, author, time, verdict, cells } = row;
  const look = lookOfVerdict(row);
  const href = commitLink(id, { gate });
  return (
    <tr className="*:bg-surface not-last:*:border-b hover:*:bg-canvas">
      <th
        scope="row"
        className={`sticky left-0 z-1 max-w-0 min-w-44 p-0 text-left font-normal @2xl:min-w-96 ${roomy ? "" : "border-r"}`}
      >
        <Link href={href} className="flex h-10 scroll-mt-48 items-center gap-2.5 rounded-md px-3">
          <span role="img" aria-label={look.word} title={verdict.reason ?? look.word} className="flex">
            <Mark look={look} />
          </span>
          <span className="flex min-w-0 grow flex-col @2xl:flex-row @2xl:items-baseline @2xl:gap-3">
            <span title={subject} className="truncate font-medium @max-2xl:leading-4.5">
              {subject}
            </span>
            <span className="flex shrink-0 items-baseline gap-2 text-xs whitespace-nowrap text-muted @2xl:ml-auto @2xl:gap-3">
              {roomy && <span className="max-w-32 truncate @max-5xl:hidden">{author}</span>}
              <span className="font-mono">{shortId(id)}</span>
              <span className="truncate @2xl:w-14 @2xl:text-right">
                <RelativeTime at={time} />
              </span>
            </span>
          </span>
        </Link>
      </th>
      {cells.map((cell, index) => (
        <Cell key={index} check={checks[index] ?? ""} cell={cell} commitHref={href} roomy={roomy} />
      ))}
      <td colSpan={checks.length - cells.length + 1} />
    </tr>
  );
});
