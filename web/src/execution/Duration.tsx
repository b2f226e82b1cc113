import { type Execution, isFinal } from "../api/types";
import { formatDuration } from "../lib/format";
import { Stopwatch } from "../ui/Time";

/** How long an execution took, or has taken so far. Nothing where that is unknown. */
export function Duration({ execution: { state, started_at, duration_ms } }: { execution: Execution }) {
  if (duration_ms !== undefined) return formatDuration(duration_ms);
  return started_at && !isFinal(state) && <Stopwatch since={started_at} />;
}
