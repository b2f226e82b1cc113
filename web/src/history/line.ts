import { isObject } from "../api/json";
import type { HistoryItem } from "../api/types";
import { planLink, recordLink } from "../lib/links";
import { webAddress } from "../markdown/links";

/** The page of the issue, milestone or intent that a line tells of. */
export function planLinkOf({ event, line }: Pick<HistoryItem, "event" | "line">): string | undefined {
  if (event === "intent.proposed") return planLink("intents");
  if (!/^plan[._]/.test(event)) return undefined;
  const fields = fieldsOf(line);
  for (const kind of ["issue", "milestone"] as const) {
    const id = fields[kind];
    if (typeof id === "string" && id) return recordLink(id, kind);
  }
  return undefined;
}

/** The variant and the CI job of the run that a line tells of. */
export function runOf({ event, line }: Pick<HistoryItem, "event" | "line">): {
  variant?: string;
  job?: string;
} {
  if (event !== "execution.finished") return {};
  const { variant, ci_url } = fieldsOf(line);
  return {
    variant: typeof variant === "string" ? variant : undefined,
    job: typeof ci_url === "string" ? webAddress(ci_url) : undefined,
  };
}

// An imported line is kept as it came, and the server may read more than a browser does.
export function fieldsOf(line: string): Record<string, unknown> {
  try {
    const fields: unknown = JSON.parse(line);
    return isObject(fields) ? fields : {};
  } catch {
    return {};
  }
}
