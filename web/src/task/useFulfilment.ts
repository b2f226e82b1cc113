import { useQuery } from "@tanstack/react-query";
import { faultOf } from "../api/client";
import { contractQuery } from "../api/queries";
import type { TaskDetail, Verification } from "../api/types";
import { markDue, type Rule, rulesOf } from "./rules";

/** How a task's contract stands. It has no rules while they load, on an error, or if it was never judged. */
export interface Fulfilment {
  rules?: Rule[];
  met?: boolean;
  outcome?: string;
  verify?: Verification;
  error?: unknown;
}

/** An active task is checked now. An ended one keeps what its finish recorded. */
export function useFulfilment({ id, state, judged }: TaskDetail): Fulfilment {
  const { data, error } = useQuery({ ...contractQuery(id), enabled: state === "active" });
  if (state !== "active")
    return judged && !judged.refused ? { ...judged, met: true, rules: rulesOf(judged) } : {};
  if (!error) return data ? { ...data, rules: markDue(data.rules, judged) } : {};
  // After an error the old rules may be stale. "refused" only means that the task has just ended, so it is not shown.
  return faultOf(error).code === "refused" ? {} : { error };
}
