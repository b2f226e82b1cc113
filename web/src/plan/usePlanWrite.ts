import { planKey } from "../api/plan";
import { useWrite, type WriteRequest } from "../lib/useWrite";

/** A change to the plan. It stays pending until the page shows the plan as it then stands, even after a refusal. */
export function usePlanWrite<Input>(send: (input: Input) => WriteRequest, done?: () => void) {
  return useWrite(send, { changes: [planKey], done });
}
