import { queryOptions } from "@tanstack/react-query";
import { answer, api } from "./client";
import type { components, paths } from "./schema";

type Schemas = components["schemas"];

export type CommitBranches = Schemas["CommitBranches"];
export type CommitCell = Schemas["CommitCell"];
export type CommitDetail = Schemas["CommitDetail"];
export type CommitGate = Schemas["CommitGate"];
export type CommitGrid = Schemas["CommitGrid"];
export type CommitRow = Schemas["CommitRow"];

export const commitsKey = ["commits"];

// Polled and never cached: a branch moves with no notice, so an old answer could show a pass that no longer holds.
const fresh = { gcTime: 0, refetchInterval: 15_000 };

export function gridQuery(query: paths["/commits"]["get"]["parameters"]["query"]) {
  return queryOptions({
    queryKey: [...commitsKey, "grid", query],
    queryFn: ({ signal }) => answer(api.GET("/commits", { params: { query }, signal })),
    ...fresh,
  });
}

/**
 * What /verified would answer for want of a `verify` list, or null if majordomus.yaml has one.
 * The grid reports it in a successful answer, so no request has to fail.
 */
export const nothingToCheckQuery = queryOptions({
  queryKey: ["nothing to check"],
  queryFn: async ({ signal }) => {
    const { problem } = await answer(api.GET("/commits", { params: { query: { limit: 1 } }, signal }));
    return problem?.cause === "nothing_to_check" ? problem : null;
  },
  // A notice says when majordomus.yaml changes. Polling covers a lost notice, which would hide every verdict.
  staleTime: Infinity,
  refetchInterval: ({ state }) => (state.data ? 15_000 : false),
});

export function commitQuery(rev: string) {
  return queryOptions({
    queryKey: [...commitsKey, "commit", rev],
    queryFn: ({ signal }) => answer(api.GET("/commits/{rev}", { params: { path: { rev } }, signal })),
    ...fresh,
  });
}

export function branchesQuery(gate?: string) {
  return queryOptions({
    queryKey: [...commitsKey, "branches", gate],
    queryFn: ({ signal }) => answer(api.GET("/branches", { params: { query: { gate } }, signal })),
    ...fresh,
  });
}
