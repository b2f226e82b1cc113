import { infiniteQueryOptions, QueryClient, queryOptions } from "@tanstack/react-query";
import { answer, api, faultOf } from "./client";
import type { ExecutionQuery, HistoryFilter, Question, TaskQuery, VerifiedQuestion } from "./types";

export const queryClient = new QueryClient({
  defaultOptions: {
    // "always", because a server on loopback answers even when the browser thinks that it is offline.
    queries: {
      networkMode: "always",
      retry: (failures, error) => failures < 1 && faultOf(error).code === "unavailable",
    },
    mutations: { networkMode: "always" },
  },
});

export const repositoryQuery = queryOptions({
  queryKey: ["repository"],
  queryFn: ({ signal }) => answer(api.GET("/repository", { signal })),
  // Polled, since the server sends no notice when a person edits a file.
  refetchInterval: 15_000,
});

export const capabilitiesQuery = queryOptions({
  queryKey: ["capabilities"],
  queryFn: ({ signal }) => answer(api.GET("/capabilities", { signal })),
});

export const schedulesQuery = queryOptions({
  queryKey: ["schedules"],
  queryFn: ({ signal }) => answer(api.GET("/schedules", { signal })),
  // Polled, since the server sends no notice when it skips a scheduled run.
  refetchInterval: 15_000,
});

export const executionListsKey = ["executions"];

export function executionsQuery(query: ExecutionQuery) {
  return queryOptions({
    queryKey: [...executionListsKey, query],
    queryFn: ({ signal }) => answer(api.GET("/executions", { params: { query }, signal })),
  });
}

export const executionKey = ["execution"];

export function executionQuery(id: string) {
  return queryOptions({
    queryKey: [...executionKey, id],
    queryFn: ({ signal }) => answer(api.GET("/executions/{id}", { params: { path: { id } }, signal })),
  });
}

export const ledgerKey = ["ledger"];

const firstPage = undefined as string | undefined;

/** The newest page comes first, and within a page the oldest line. */
export function historyQuery(filter: HistoryFilter) {
  return infiniteQueryOptions({
    queryKey: [...ledgerKey, "history", filter],
    queryFn: ({ pageParam: cursor, signal }) =>
      answer(api.GET("/history", { params: { query: { ...filter, limit: 50, cursor } }, signal })),
    initialPageParam: firstPage,
    getNextPageParam: (page) => page.next_cursor,
  });
}

export const headQuery = queryOptions({
  queryKey: [...ledgerKey, "head"],
  queryFn: ({ signal }) => answer(api.GET("/ledger/head", { signal })),
});

export const damageQuery = infiniteQueryOptions({
  queryKey: [...ledgerKey, "damaged"],
  queryFn: ({ pageParam: cursor, signal }) =>
    answer(api.GET("/ledger/damaged", { params: { query: { cursor } }, signal })),
  initialPageParam: firstPage,
  getNextPageParam: (page) => page.next_cursor,
});

export function activeTasksQuery(filter: TaskQuery) {
  return infiniteQueryOptions({
    queryKey: [...ledgerKey, "active tasks", filter],
    queryFn: ({ pageParam: cursor, signal }) =>
      answer(
        api.GET("/tasks", { params: { query: { ...filter, state: "active", limit: 50, cursor } }, signal }),
      ),
    initialPageParam: firstPage,
    getNextPageParam: (page) => page.next_cursor,
  });
}

/** The API cannot filter for "not active", so this drops active tasks and skips the pages that leaves empty. */
export function endedTasksQuery(filter: TaskQuery) {
  return queryOptions({
    queryKey: [...ledgerKey, "ended tasks", filter],
    queryFn: async ({ signal }) => {
      for (let { cursor } = filter; ;) {
        const query = { ...filter, limit: 25, cursor };
        const { items, next_cursor } = await answer(api.GET("/tasks", { params: { query }, signal }));
        const ended = items.filter(({ state }) => state !== "active");
        if (ended.length > 0 || !next_cursor) return { items: ended, next_cursor };
        cursor = next_cursor;
      }
    },
  });
}

export const openQuestionsQuery = infiniteQueryOptions({
  queryKey: [...ledgerKey, "open questions"],
  queryFn: ({ pageParam: cursor, signal }) =>
    answer(api.GET("/questions", { params: { query: { open: true, limit: 10, cursor } }, signal })),
  initialPageParam: firstPage,
  getNextPageParam: (page) => page.next_cursor,
});

/** A question as it stands now, or null. The API has no route for one question, so this searches its task's. */
export function questionQuery({ id, task_id: task }: Question) {
  return queryOptions({
    queryKey: [...ledgerKey, "question", id],
    queryFn: async ({ signal }) => {
      for (let cursor = firstPage; ;) {
        const query = { task, cursor };
        const { items, next_cursor } = await answer(api.GET("/questions", { params: { query }, signal }));
        const found = items.find((each) => each.id === id);
        if (found || !next_cursor) return found ?? null;
        cursor = next_cursor;
      }
    },
  });
}

export function taskQuery(task_id: string) {
  return queryOptions({
    queryKey: [...ledgerKey, "task", task_id],
    queryFn: ({ signal }) => answer(api.GET("/tasks/{task_id}", { params: { path: { task_id } }, signal })),
  });
}

export const contractKey = ["contract"];

export function contractQuery(task_id: string) {
  return queryOptions({
    queryKey: [...contractKey, task_id],
    queryFn: ({ signal }) =>
      answer(api.GET("/tasks/{task_id}/check", { params: { path: { task_id } }, signal })),
    // Polled and never cached: an edit sends no notice, so an old answer could show a pass that no longer holds.
    gcTime: 0,
    refetchInterval: 15_000,
  });
}

export function noteQuery(name: string) {
  return queryOptions({
    queryKey: ["note", name],
    queryFn: ({ signal }) => answer(api.GET("/notes/{name}", { params: { path: { name } }, signal })),
    staleTime: Infinity,
  });
}

export const advisorsQuery = queryOptions({
  queryKey: ["advisors"],
  queryFn: ({ signal }) => answer(api.GET("/advisors", { signal })),
  // No notice tells of a program that a person installs.
  refetchInterval: 15_000,
});

export const reasoningKey = ["reasoning"];

/** All records, or those that rest on one consultation, or those of one task. */
export function reasoningQuery(consultation?: string, task?: string) {
  return infiniteQueryOptions({
    queryKey: [...reasoningKey, { consultation, task }],
    queryFn: ({ pageParam: cursor, signal }) =>
      answer(api.GET("/reasoning", { params: { query: { consultation, task, limit: 10, cursor } }, signal })),
    initialPageParam: firstPage,
    getNextPageParam: (page) => page.next_cursor,
  });
}

export const queuesQuery = queryOptions({
  queryKey: ["queues"],
  queryFn: ({ signal }) => answer(api.GET("/queues", { signal })),
  // No notice tells of a worker that comes or goes.
  refetchInterval: 5000,
});

export const tokensQuery = queryOptions({
  queryKey: ["tokens"],
  queryFn: ({ signal }) => answer(api.GET("/tokens", { signal })),
  // No notice tells of a token that expires.
  refetchInterval: 15_000,
});

export const verifiedKey = ["verified"];

/** With `served`, the server reads its own files, and `content` is only a part of the cache key. */
export function verifiedQuery({ content, rev, served, gate, command = [] }: VerifiedQuestion) {
  const query = { content: served ? undefined : content, rev, served, gate, command };
  return queryOptions({
    queryKey: [...verifiedKey, query, content],
    queryFn: ({ signal }) => answer(api.GET("/verified", { params: { query }, signal })),
    // Polled and never cached: a branch moves with no notice, so an old answer may be about other content.
    gcTime: 0,
    refetchInterval: 15_000,
  });
}
