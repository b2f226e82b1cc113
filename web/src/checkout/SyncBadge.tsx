import { ArrowDown, ArrowUp, TriangleAlert } from "lucide-react";
import { Link } from "wouter";
import type { RepositoryStatus } from "../api/types";
import { Badge } from "../ui/Badge";
import { driftOf } from "./drift";

/** Shows only when the checkout has left its upstream, or cannot follow it. */
export function SyncBadge({ repository }: { repository: RepositoryStatus }) {
  const { upstream, behind = 0, ahead = 0, sync_problem } = repository;
  const drift = driftOf(repository);
  if (!drift && !sync_problem) return null;

  const label = [sync_problem && "Sync failed", drift].filter(Boolean).join(": ");
  return (
    <Link href="/checkout" aria-label={label} className="flex min-h-6 shrink-0 items-center rounded-full">
      <Badge
        tone={sync_problem ? "bad" : behind > 0 ? "warn" : "neutral"}
        title={sync_problem?.message ?? `${drift}, against ${upstream}`}
      >
        {sync_problem && (
          <>
            <TriangleAlert aria-hidden />
            <span className={drift ? "max-sm:hidden" : ""}>sync failed</span>
          </>
        )}
        {behind > 0 && (
          <span className="flex items-center">
            <ArrowDown aria-hidden />
            {behind}
          </span>
        )}
        {ahead > 0 && (
          <span className="flex items-center">
            <ArrowUp aria-hidden />
            {ahead}
          </span>
        )}
      </Badge>
    </Link>
  );
}
