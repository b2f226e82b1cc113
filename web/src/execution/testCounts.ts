import type { TestCounts } from "../api/execution";
import { formatCount } from "../lib/format";

export const outcomes = ["failed", "passed", "skipped"] as const;

/** Such as “2 failed, 1,204 passed”. */
export function formatTests(counts: TestCounts): string {
  const seen = outcomes.filter((outcome) => counts[outcome] > 0);
  return seen.map((outcome) => `${counts[outcome].toLocaleString("en")} ${outcome}`).join(", ");
}

/** The one figure that a row has room for. Skipped tests did not run. */
export function tallyTests({ failed, passed }: TestCounts): string {
  const ran = formatCount(failed + passed, "test");
  return failed > 0 ? `${failed.toLocaleString("en")} of ${ran} failed` : ran;
}
