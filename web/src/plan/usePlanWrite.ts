import { useMutation, useQueryClient } from "@tanstack/react-query";
import { written } from "../api/client";
import { planKey } from "../api/plan";

/** A change to the plan. It stays pending until the page shows the plan as it then stands, even after a refusal. */
export function usePlanWrite<Input>(send: (input: Input) => Parameters<typeof written>[0]) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (input: Input) => written(send(input)),
    onSettled: () => client.invalidateQueries({ queryKey: planKey }),
  });
}
