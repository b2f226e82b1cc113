import type { PlanSummary } from "../api/types";
import { planLink } from "../lib/links";
import { useUrlFilters } from "../lib/useUrlFilters";

const names = ["find", "milestone", "status", "priority"] as const;

type IssueFilters = Partial<Record<(typeof names)[number], string>>;

export function useIssueFilters(view: "board" | "graph") {
  return useUrlFilters(names, (filters) => planLink(view, filters));
}

/** The milestone is left to the server. */
export function matches(issue: PlanSummary, { find, status, priority }: IssueFilters): boolean {
  return (
    (!status || issue.status === status.toUpperCase()) &&
    (!priority || issue.priority === priority) &&
    (!find || `${issue.id} ${issue.title}`.toLowerCase().includes(find.toLowerCase()))
  );
}
