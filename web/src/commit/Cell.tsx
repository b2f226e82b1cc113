import { Link } from "wouter";
import type { CommitCell } from "../api/commits";
import { executionLink } from "../lib/links";
import { cellLooks } from "./looks";
import { Mark } from "./Mark";

interface Props {
  check: string;
  cell: CommitCell;
  /** Where it leads if it has no run. */
  commitHref: string;
  /** The grid has few checks, so on a wide screen the state's word fits beside its icon. */
  roomy: boolean;
}

export function Cell({ check, cell, commitHref, roomy }: Props) {
  const { state, execution_id, running_id, reason, flaky } = cell;
  const look = cellLooks[state];
  const again = running_id !== undefined && state !== "running";
  const name = `${check}: ${look.word}${flaky ? ", flaky" : ""}${again ? ", running again" : ""}`;
  return (
    <td className="p-0">
      <Link
        href={execution_id ? executionLink(execution_id) : commitHref}
        tabIndex={-1}
        aria-label={name}
        title={`${name}\n${state === "running" ? look.meaning : (reason ?? look.meaning)}`}
        className={`flex h-10 min-w-7 scroll-mt-48 scroll-ml-44 items-center justify-center gap-1.5 rounded-md whitespace-nowrap text-muted hover:bg-raised @2xl:scroll-ml-96 ${roomy ? "@4xl:justify-start @4xl:px-2" : ""}`}
      >
        <span className={`relative flex ${state === "never_run" ? "opacity-60" : ""}`}>
          <Mark look={look} />
          {(flaky === true || again) && (
            <span
              className={`absolute -top-0.5 -right-1 size-1.5 rounded-full bg-warn ${again ? "motion-safe:animate-pulse" : ""}`}
            />
          )}
        </span>
        {roomy && <span className="text-xs @max-4xl:hidden">{look.word}</span>}
      </Link>
    </td>
  );
}
