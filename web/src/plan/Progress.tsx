import { formatCount } from "../lib/format";

type Counts = Record<string, number | undefined>;

/** A cancelled issue does not count. */
function totalOf({ BLOCKED = 0, READY = 0, ACTIVE = 0, VERIFY = 0, DONE = 0 }: Counts): number {
  return BLOCKED + READY + ACTIVE + VERIFY + DONE;
}

/** Unlike totalOf, this counts cancelled issues. */
export function hasIssues(counts: Counts): boolean {
  return Object.values(counts).some(Boolean);
}

export function progressOf(counts: Counts = {}): string {
  const total = totalOf(counts);
  return total === 0
    ? "No issues"
    : `${(counts.DONE ?? 0).toLocaleString("en")} of ${formatCount(total, "issue")} done`;
}

const fills = { DONE: "bg-good", VERIFY: "bg-warn", ACTIVE: "bg-accent" };

export function ProgressBar({ counts = {} }: { counts?: Counts }) {
  const words =
    Object.entries(counts)
      .filter(([, count]) => count)
      .map(([status, count = 0]) => `${count} ${status.toLowerCase()}`)
      .join(", ") || "No issues";
  return (
    <span
      role="img"
      aria-label={words}
      title={words}
      className="flex h-1.5 w-full overflow-clip rounded-full bg-line"
    >
      {Object.entries(fills).map(([status, fill]) => (
        <span
          key={status}
          className={fill}
          style={{ width: `${(100 * (counts[status] ?? 0)) / (totalOf(counts) || 1)}%` }}
        />
      ))}
    </span>
  );
}
