import { useMutation, useQueryClient } from "@tanstack/react-query";
import { CircleStop } from "lucide-react";
import { answer, api } from "../api/client";
import { executionQuery } from "../api/queries";
import { isFinal, type State } from "../api/types";
import { Button } from "../ui/Button";

export function useCancel(id: string) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: () => answer(api.POST("/executions/{id}/cancel", { params: { path: { id } } })),
    // Its answer could be older than what a notice has brought meanwhile.
    onSuccess: () => client.invalidateQueries({ queryKey: executionQuery(id).queryKey }),
  });
}

export function CancelButton({ state, cancel }: { state: State; cancel: ReturnType<typeof useCancel> }) {
  if (isFinal(state)) return null;
  return (
    <Button disabled={cancel.isPending || state === "cancelling"} onClick={() => cancel.mutate()}>
      <CircleStop aria-hidden className="text-bad" />
      Cancel
    </Button>
  );
}
