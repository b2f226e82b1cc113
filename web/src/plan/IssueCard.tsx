import { memo } from "react";
import { Link } from "wouter";
import type { PlanSummary } from "../api/types";
import { recordLink } from "../lib/links";
import { Badge } from "../ui/Badge";
import { Label } from "../ui/State";
import { hindrance } from "./hindrance";
import { Holder } from "./Holder";
import { statuses } from "./looks";

interface Props {
  issue: PlanSummary;
  /** Show the status on the card, for a grid whose columns are not statuses. */
  withStatus?: boolean;
  /** It is the issue to take next. */
  next?: boolean;
  /** Called with the issue's id on hover or focus, and with nothing when that ends. */
  onAttend?: (id?: string) => void;
}

export const IssueCard = memo(function IssueCard({ issue, withStatus, next, onAttend }: Props) {
  const { id, title, status, priority, milestone, depends_on } = issue;
  const hindered = hindrance(issue);
  const taken = Boolean(issue.hold ?? issue.owner);
  const enter = () => onAttend?.(id);
  const leave = () => onAttend?.();
  return (
    <Link
      href={recordLink(id)}
      title={title}
      onPointerEnter={enter}
      onFocus={enter}
      onPointerLeave={leave}
      onBlur={leave}
      className="flex h-full scroll-mt-12 flex-col rounded-md border bg-surface px-2.5 py-1.5 hover:border-accent"
    >
      <span className="flex justify-between gap-2 text-xs/5 text-muted">
        <code className="truncate">{id}</code> {withStatus && <Label {...statuses[status]} />}
        {next && <Badge tone="accent">Next</Badge>}
      </span>
      <span
        className={`leading-4.5 font-medium wrap-anywhere ${taken && hindered ? "line-clamp-1" : "line-clamp-2"}`}
      >
        {title}
      </span>
      {taken && hindered && <span className="mt-auto truncate text-xs/4.5 text-muted">{hindered}</span>}
      <span className="mt-auto flex justify-between gap-2 text-xs/5 text-muted">
        {taken ? <Holder issue={issue} /> : <span className="truncate">{hindered ?? milestone}</span>}{" "}
        <span>{priority}</span>
      </span>
      {withStatus && depends_on && <span className="sr-only">Depends on {depends_on.join(", ")}</span>}
    </Link>
  );
});
