import { useMutation, useQueryClient } from "@tanstack/react-query";
import { CircleStop } from "lucide-react";
import { answer, api } from "../api/client";
import { executionQuery } from "../api/queries";
import { type Execution, isFinal } from "../api/types";
import { useWithdrawal } from "../lib/useWrite";
import { useRefusal } from "../session/roles";
import { useSession } from "../session/session";
import { Button } from "../ui/Button";
import { Refusal } from "../ui/Refusal";

export function useCancel({ id, state }: Execution) {
  const client = useQueryClient();
  const cancel = useMutation({
    mutationFn: () => answer(api.POST("/executions/{id}/cancel", { params: { path: { id } } })),
    // Read the run again: the answer to the cancel may be older than what the page already shows.
    onSuccess: () => client.invalidateQueries({ queryKey: executionQuery(id).queryKey }),
  });
  useWithdrawal(cancel, state);
  return cancel;
}

export function CancelButton({
  execution,
  cancel,
}: {
  execution: Execution;
  cancel: ReturnType<typeof useCancel>;
}) {
  const { state, source, actor, worker } = execution;
  const { name } = useSession();
  const ownReport = source === "reported" ? actor.name === name : worker === name;
  const refusal = useRefusal(ownReport ? "reporter" : "operator", "Cancelling");
  if (isFinal(state)) return null;
  return (
    <>
      <Refusal reason={refusal} />
      <Button
        disabled={cancel.isPending || state === "cancelling" || refusal !== undefined}
        onClick={() => cancel.mutate()}
      >
        <CircleStop aria-hidden className="text-bad" />
        Cancel
      </Button>
    </>
  );
}
