import { queryOptions } from "@tanstack/react-query";
import { answer, api } from "./client";
import type { components, paths } from "./schema";

export type Delivery = components["schemas"]["Delivery"];
export type DeliveryTarget = components["schemas"]["DeliveryTarget"];
export type ForgeStatus = components["schemas"]["ForgeStatus"];
export type DeliveryQuery = paths["/deliveries"]["get"]["parameters"]["query"];

export const deliveriesKey = ["deliveries"];

export function deliveriesQuery(query: DeliveryQuery) {
  return queryOptions({
    queryKey: [...deliveriesKey, "list", query],
    queryFn: ({ signal }) => answer(api.GET("/deliveries", { params: { query }, signal })),
  });
}

export const forgeQuery = queryOptions({
  queryKey: [...deliveriesKey, "forge"],
  queryFn: ({ signal }) => answer(api.GET("/forge", { signal })),
  // Polled, since the server sends no notice when it fails to reach the forge.
  refetchInterval: 15_000,
});
