import type { Origin } from "../api/types";
import { RelativeTime } from "../ui/Time";

/** Who wrote a line, and when. An imported one names nobody. */
export function Byline({ did, origin: { actor, at } }: { did: string; origin: Origin }) {
  return (
    <span className="text-xs/6 text-muted">
      {did} {actor && `by ${actor}, `}
      <RelativeTime at={at} />
    </span>
  );
}
