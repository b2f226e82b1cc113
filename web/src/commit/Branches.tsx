import { GitBranch } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import type { CommitBranches } from "../api/commits";
import { commitLink, commitsLink } from "../lib/links";
import { Button } from "../ui/Button";
import { Panel } from "../ui/Layout";
import { Label } from "../ui/State";
import { RelativeTime } from "../ui/Time";
import { lookOfVerdict } from "./looks";

/** How many branches show at first: few, so that the grid below stays in view. */
const newest = 3;

/** The branches with work that the default branch lacks. With none, it is left out. */
export function Branches({ branches: { base, gate, items, more, problem } }: { branches: CommitBranches }) {
  const [all, setAll] = useState(false);
  if (items.length === 0) return null;

  const toggle = items.length > newest && (
    <span className="ml-auto flex">
      <Button variant="quiet" aria-expanded={all} onClick={() => setAll(!all)}>
        {all ? "Show fewer" : `Show ${items.length - newest} more`}
      </Button>
    </span>
  );
  return (
    <Panel title={`Ahead of ${base}`} flush tools={toggle}>
      <ul className="@container divide-y">
        {items.slice(0, all ? undefined : newest).map(({ name, ahead, behind, head }) => (
          <li
            key={name}
            className="relative flex flex-wrap items-center gap-x-3 px-3 py-2 leading-6 hover:bg-canvas @3xl:flex-nowrap"
          >
            <Link
              href={commitsLink({ rev: name, gate })}
              className="flex min-w-0 items-center gap-2.5 font-medium row-link @max-3xl:basis-full @3xl:max-w-[40%] @3xl:shrink-0"
            >
              <GitBranch aria-hidden className="size-4 text-muted" />
              <span className="truncate">{name}</span>
            </Link>
            <span className="min-w-0 grow truncate text-muted @max-3xl:hidden">{head.subject}</span>
            <span className="shrink-0 text-xs text-muted tabular-nums">
              {ahead} ahead{behind > 0 && `, ${behind} behind`}
            </span>
            <span className="relative shrink-0 text-xs text-muted @3xl:w-14 @3xl:text-right">
              <RelativeTime at={head.time} />
            </span>
            {!problem && (
              <Link
                href={commitLink(head.id, { gate })}
                title={head.verdict.reason ?? `The checks of ${name}`}
                className="relative ml-auto flex shrink-0 hover:underline @3xl:w-34"
              >
                <Label {...lookOfVerdict(head)} />
              </Link>
            )}
          </li>
        ))}
      </ul>
      {all && more && (
        <p className="border-t p-3 text-muted">Older branches are left out. Type one’s name above.</p>
      )}
    </Panel>
  );
}
