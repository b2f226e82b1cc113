import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { answer, api } from "./client";
import { ledgerKey } from "./queries";
import type { WavesQuery } from "./types";

export const planKey = ["plan"];

// The server sends no notice when a person edits a plan file, so a visible page polls.
const refetchInterval = 5000;

export const overviewQuery = queryOptions({
  queryKey: [...planKey, "overview"],
  queryFn: ({ signal }) => answer(api.GET("/plan", { signal })),
  refetchInterval,
});

export const validationQuery = queryOptions({
  queryKey: [...planKey, "validation"],
  queryFn: ({ signal }) => answer(api.GET("/plan/validate", { signal })),
  refetchInterval,
});

/** Every issue, or those that are asked for, in one answer. */
export function wavesQuery(query: WavesQuery = {}) {
  return queryOptions({
    queryKey: [...planKey, "waves", query],
    queryFn: ({ signal }) => answer(api.GET("/plan/waves", { params: { query }, signal })),
    refetchInterval,
  });
}

/** The first issues of a milestone. */
export function membersQuery(milestone: string) {
  return queryOptions({
    queryKey: [...planKey, "members", milestone],
    queryFn: ({ signal }) =>
      answer(api.GET("/plan/issues", { params: { query: { milestone, limit: 50 } }, signal })),
    refetchInterval,
  });
}

/** An issue or a milestone. */
export function recordQuery(id: string) {
  return queryOptions({
    queryKey: [...planKey, "record", id],
    queryFn: ({ signal }) => answer(api.GET("/plan/issues/{id}", { params: { path: { id } }, signal })),
    refetchInterval,
  });
}

export const intentsQuery = infiniteQueryOptions({
  queryKey: [...planKey, "intents"],
  queryFn: ({ pageParam: cursor, signal }) =>
    answer(api.GET("/intents", { params: { query: { cursor } }, signal })),
  initialPageParam: undefined as string | undefined,
  getNextPageParam: (page) => page.next_cursor,
  refetchInterval,
});

/** The runs that could serve as a record's proof, newest first. */
export function proofsQuery(id: string) {
  return infiniteQueryOptions({
    queryKey: [...planKey, "proofs", id],
    queryFn: ({ pageParam: cursor, signal }) =>
      answer(api.GET("/plan/issues/{id}/proofs", { params: { path: { id }, query: { cursor } }, signal })),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next_cursor,
  });
}

/** An issue's newest tasks. */
export function issueTasksQuery(issue: string) {
  return queryOptions({
    queryKey: [...ledgerKey, "tasks of issue", issue],
    queryFn: ({ signal }) => answer(api.GET("/tasks", { params: { query: { issue, limit: 10 } }, signal })),
  });
}
