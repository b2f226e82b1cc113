import { QueryClient, queryOptions } from "@tanstack/react-query";
import { answer, api, faultOf } from "./client";
import type { ExecutionQuery } from "./types";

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
