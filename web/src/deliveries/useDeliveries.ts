import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { deliveriesQuery, type DeliveryQuery } from "../api/deliveries";
import { useSteady } from "../lib/useSteady";
import { hasDeliveries } from "../session/session";

/** A page of deliveries. It also shows or hides the menu's Deliveries entry, as targets come and go. */
export function useDeliveries(query: DeliveryQuery) {
  const list = useSteady(useQuery({ ...deliveriesQuery(query), placeholderData: keepPreviousData }));
  const targets = list.data?.targets.length;
  useEffect(() => {
    if (targets !== undefined) hasDeliveries.set(targets > 0);
  }, [targets]);
  return list;
}
