import type { PlanDetail, PlanStatus } from "../api/types";

export type Operation = "assign" | "release" | "reopen" | "cancel";

export const operationWords: Record<Operation, string> = {
  assign: "Assign",
  release: "Release",
  reopen: "Reopen",
  cancel: "Cancel",
};

export function isFinished(status: PlanStatus): boolean {
  return status === "DONE" || status === "CANCELLED" || status === "SUPERSEDED";
}

/** The operations that a record's state allows. The server has the last word. */
export function operationsOf({ kind, status, cancelled, completed_at }: PlanDetail): Operation[] {
  const ended = Boolean(cancelled) || Boolean(completed_at);
  const finished = isFinished(status);
  const allowed: Record<Operation, boolean> = {
    assign: kind === "issue" && !finished,
    release: kind === "issue" && !ended && (status === "ACTIVE" || status === "VERIFY"),
    reopen: kind === "issue" ? ended : Boolean(cancelled),
    cancel: !finished,
  };
  return (Object.keys(allowed) as Operation[]).filter((operation) => allowed[operation]);
}

export function consequenceOf(operation: Operation, { completed_at, dependents, hold }: PlanDetail): string {
  switch (operation) {
    case "assign":
      return hold ? "The new owner also takes over the work." : "It shows under Mine for its owner.";
    case "release":
      return "Anyone can then start it. Its evidence stays.";
    case "reopen":
      return completed_at
        ? "It loses its evidence, and must be proven again."
        : "It is part of the plan again.";
    case "cancel":
      return dependents.length > 0 ? "What depends on it stays blocked." : "It can be reopened.";
  }
}
