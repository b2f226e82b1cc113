import type { UseQueryResult } from "@tanstack/react-query";
import { useState } from "react";

/** A query that has only ever failed forgets its error while it asks again. This keeps it, so that a page does not blink. */
export function useSteady<Data>({ data, error, errorUpdateCount, dataUpdatedAt }: UseQueryResult<Data>) {
  const [last, setLast] = useState<Error | null>(null);
  if (error && error !== last) setLast(error);
  const failing = errorUpdateCount > 0 && dataUpdatedAt === 0;
  return failing ? { data: undefined, error: error ?? last } : { data, error };
}
