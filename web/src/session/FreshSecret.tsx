import { useEffect, useRef, useSyncExternalStore } from "react";
import { Button } from "../ui/Button";
import { CodeBlock } from "../ui/Copy";
import { toneBox } from "../ui/tone";
import { freshToken } from "./freshToken";

/** The secret of the token just made, until it is dismissed. */
export function FreshSecret() {
  const made = useSyncExternalStore(freshToken.subscribe, freshToken.get);
  const box = useRef<HTMLElement>(null);
  useEffect(() => box.current?.focus(), [made]);
  if (!made) return null;

  return (
    <section
      ref={box}
      tabIndex={-1}
      aria-label="New token"
      className={`flex scroll-mt-16 flex-col gap-2.5 rounded-lg border p-3 outline-none ${toneBox.good}`}
    >
      <div className="flex items-start justify-between gap-3">
        <div className="min-w-0 wrap-anywhere">
          <h2 className="font-semibold">Copy the token {made.name} now</h2>
          <p className="text-muted">The server keeps only its hash, so it cannot be shown again.</p>
        </div>
        <Button onClick={() => freshToken.set(undefined)}>Done</Button>
      </div>
      <CodeBlock text={made.token} what="the token" />
      {made.first && (
        <p>
          Authentication is now on.
          {made.role !== "admin" && " The server has printed an admin token in its own log."}
        </p>
      )}
    </section>
  );
}
