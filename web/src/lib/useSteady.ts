import type { UseQueryResult } from "@tanstack/react-query";
import { useState } from "react";

/** Keeps a query's error during a refetch. React Query drops it if there was never any data, and the page would blink. */
export function useSteady<Data>({ data, error, errorUpdateCount, dataUpdatedAt }: UseQueryResult<Data>) {
  const [last, setLast] = useState<Error | null>(null);
  if (error && error !== last) setLast(error);
  const failing = errorUpdateCount > 0 && dataUpdatedAt === 0;
  return failing ? { data: undefined, error: error ?? last } : { data, error };
}
