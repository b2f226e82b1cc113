import { useSyncExternalStore } from "react";
import { Link } from "wouter";
import { executionLink } from "../lib/links";
import { warned } from "../lib/useWrite";
import { Button } from "../ui/Button";
import { Diagnostics } from "../ui/Callout";

/** What the last write warned of. It stays in view until it is dismissed, or another write or page follows. */
export function WriteWarnings() {
  const write = useSyncExternalStore(warned.subscribe, warned.get);
  return (
    <div aria-live="polite" className="sticky top-12 z-10">
      {write && (
        <section aria-label="Warnings" className="flex flex-col gap-2 border-b bg-canvas px-4 py-3 md:px-6">
          <div className="flex flex-wrap items-center gap-x-3">
            <h2 className="grow font-semibold">Recorded, with a warning</h2>
            <Link href={executionLink(write.id)} className="link">
              See the execution
            </Link>
            <Button onClick={() => warned.set(undefined)}>Dismiss</Button>
          </div>
          <Diagnostics diagnostics={write.diagnostics} />
        </section>
      )}
    </div>
  );
}
