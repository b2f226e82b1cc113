import type { PlanSummary } from "../api/types";
import { Label } from "../ui/State";
import { CardGrid } from "./CardGrid";
import { IssueCard } from "./IssueCard";
import { issueStatuses, statuses } from "./looks";

interface Props {
  issues: PlanSummary[];
  narrowed: boolean;
  /** The id of the issue to take next. */
  next?: string;
}

/** A column for each status. A board that is filtered by status hides its empty columns. */
export function Board({ issues, narrowed, next }: Props) {
  const columns = issueStatuses
    .map((status) => ({
      status,
      name: statuses[status].word,
      heading: <Label {...statuses[status]} />,
      issues: issues.filter((issue) => issue.status === status),
    }))
    .filter((column) => column.issues.length > 0 || (!narrowed && column.status !== "CANCELLED"));
  return (
    <CardGrid
      label="Board"
      columns={columns}
      gap={12}
      tightest={150}
      card={(issue) => <IssueCard issue={issue} next={issue.id === next} />}
    />
  );
}
