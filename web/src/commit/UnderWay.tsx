import { Link } from "wouter";
import type { CommitGate } from "../api/commits";
import { executionLink } from "../lib/links";
import { Label, states } from "../ui/State";

/** Links to the checks that are still running, if any. A verdict counts only ended runs. */
export function UnderWay({ gate: { checks, cells } }: { gate: CommitGate }) {
  if (!cells.some(({ running_id }) => running_id)) return null;
  return (
    <section
      aria-label="Under way"
      className="flex flex-wrap items-center gap-x-3 rounded-lg border bg-surface px-4 py-2 leading-6"
    >
      <Label {...states.running} />
      {cells.map(
        ({ running_id }, index) =>
          running_id && (
            <Link key={index} href={executionLink(running_id)} className="link font-mono wrap-anywhere">
              {checks[index]}
            </Link>
          ),
      )}
    </section>
  );
}
