import { useInfiniteQuery, useQueries, useQuery } from "@tanstack/react-query";
import { gridQuery } from "../api/commits";
import { overviewQuery } from "../api/plan";
import { activeTasksQuery, executionsQuery, openQuestionsQuery } from "../api/queries";
import { useDeliveries } from "../deliveries/useDeliveries";
import { useSteady } from "../lib/useSteady";

// The API filters by one state at a time.
const unfinishedStates = ["running", "cancelling", "queued"] as const;

/** What the home page shows. A part that could not be read is undefined. */
export function useOverview() {
  const byState = useQueries({
    queries: unfinishedStates.map((state) => executionsQuery({ state, limit: 8 })),
  });
  // At most 100 requests can await approval, so one page has them all.
  const awaiting = useQuery(executionsQuery({ awaiting: "approval", limit: 100 }));
  const recent = useQuery(executionsQuery({ order: "ended", limit: 5 }));
  const failures = useQuery(executionsQuery({ state: "failed", order: "ended", limit: 20 }));
  const questions = useInfiniteQuery(openQuestionsQuery);
  const tasks = useInfiniteQuery(activeTasksQuery({}));
  const plan = useSteady(useQuery(overviewQuery));
  const commits = useSteady(useQuery(gridQuery({ limit: 5 })));
  const deliveries = useDeliveries({ limit: 1 });
  const parts = [...byState, awaiting, recent, failures, questions, tasks, plan, deliveries];

  // A run that changes its state between two requests is in both answers, so keep one for each id.
  const listed = byState.flatMap(({ data }) => data?.items ?? []);
  const items = new Map(listed.map((item) => [item.id, item]));
  const cut = unfinishedStates.filter((_, index) => byState[index]?.data?.next_cursor);
  // A rejected request is recorded as failed but never ran. If they fill the page, the last real failure is unknown.
  const failed = failures.data?.items.filter(({ approval }) => !approval?.rejected);
  return {
    unfinished: byState.every(({ data }) => data) ? { items: [...items.values()], cut } : undefined,
    awaiting: awaiting.data?.items ?? [],
    ended: recent.data?.items,
    failures: failed?.length === 0 && failures.data?.next_cursor ? undefined : failed,
    questions,
    tasks: tasks.data?.pages.flatMap(({ items }) => items) ?? [],
    plan: plan.data,
    targets: deliveries.data?.targets,
    // Why there is no grid is for the Commits page to say.
    commits: commits.error ? undefined : commits.data,
    loading: [...parts, commits].some(({ data, error }) => !data && !error),
    error: parts.find(({ error }) => error)?.error,
  };
}
