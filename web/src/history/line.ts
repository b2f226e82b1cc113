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

/** Who wrote a line. An imported one may name nobody. */
export function actorOf({ line }: Pick<HistoryItem, "line">): string | undefined {
  const { actor } = fieldsOf(line);
  return typeof actor === "string" ? actor : undefined;
}

/** The rules for which a finish was refused. */
export function refusedRulesOf({ event, line }: Pick<HistoryItem, "event" | "line">): string[] {
  if (event !== "task.refused") return [];
  const { refused, contract } = fieldsOf(line);
  if (Array.isArray(refused)) return refused.filter((rule) => typeof rule === "string");
  return isObject(contract) ? Object.keys(contract).filter((rule) => contract[rule] === "fail") : [];
}

/** The name of a checkpoint's note, if it left one. */
export function checkpointOf({ event, line }: Pick<HistoryItem, "event" | "line">): string | undefined {
  if (event !== "task.checkpoint") return undefined;
  const { checkpoint_path: path } = fieldsOf(line);
  return typeof path === "string" ? path.split(/[/\\]/).at(-1) : undefined;
}

// An imported line is stored unchanged, and JSON.parse may reject one that the server accepted.
export function fieldsOf(line: string): Record<string, unknown> {
  try {
    const fields: unknown = JSON.parse(line);
    return isObject(fields) ? fields : {};
  } catch {
    return {};
  }
}
