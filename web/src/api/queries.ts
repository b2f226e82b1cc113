import { infiniteQueryOptions, QueryClient, queryOptions } from "@tanstack/react-query";
import { answer, api, faultOf } from "./client";
import type { ExecutionQuery, HistoryFilter, VerifiedQuestion } from "./types";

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
  // No notice tells of an edit that a person makes.
  refetchInterval: 15_000,
});

export const capabilitiesQuery = queryOptions({
  queryKey: ["capabilities"],
  queryFn: ({ signal }) => answer(api.GET("/capabilities", { signal })),
});

export const executionListsKey = ["executions"];

export function executionsQuery(query: ExecutionQuery) {
  return queryOptions({
    queryKey: [...executionListsKey, query],
    queryFn: ({ signal }) => answer(api.GET("/executions", { params: { query }, signal })),
  });
}

export function executionQuery(id: string) {
  return queryOptions({
    queryKey: ["execution", id],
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

export const damageQuery = infiniteQueryOptions({
  queryKey: [...ledgerKey, "damaged"],
  queryFn: ({ pageParam: cursor, signal }) =>
    answer(api.GET("/ledger/damaged", { params: { query: { cursor } }, signal })),
  initialPageParam: firstPage,
  getNextPageParam: (page) => page.next_cursor,
});

export const advisorsQuery = queryOptions({
  queryKey: ["advisors"],
  queryFn: ({ signal }) => answer(api.GET("/advisors", { signal })),
  // No notice tells of a program that a person installs.
  refetchInterval: 15_000,
});

export const reasoningKey = ["reasoning"];

/** All records, or those that rest on one consultation. */
export function reasoningQuery(consultation?: string) {
  return infiniteQueryOptions({
    queryKey: [...reasoningKey, { consultation }],
    queryFn: ({ pageParam: cursor, signal }) =>
      answer(api.GET("/reasoning", { params: { query: { consultation, limit: 10, cursor } }, signal })),
    initialPageParam: firstPage,
    getNextPageParam: (page) => page.next_cursor,
  });
}

export const tokensQuery = queryOptions({
  queryKey: ["tokens"],
  queryFn: ({ signal }) => answer(api.GET("/tokens", { signal })),
});

export const verifiedKey = ["verified"];

export function verifiedQuery({ content, rev, command = [] }: VerifiedQuestion) {
  const query = { content, rev, command };
  return queryOptions({
    queryKey: [...verifiedKey, query],
    queryFn: ({ signal }) => answer(api.GET("/verified", { params: { query }, signal })),
    // A branch moves with no notice, and an answer kept from before would be about other content.
    gcTime: 0,
    refetchInterval: rev ? 15_000 : false,
  });
}
