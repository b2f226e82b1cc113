import { useMutation, useQueryClient } from "@tanstack/react-query";
import { api, written } from "../api/client";
import { ledgerKey } from "../api/queries";
import type { Question } from "../api/types";
import { Button } from "../ui/Button";
import { RequestError } from "../ui/Callout";
import { submitOnCtrlEnter, textIn } from "../ui/TextField";

export function AnswerForm({ question: { id, question } }: { question: Question }) {
  const client = useQueryClient();
  const resolve = useMutation({
    mutationFn: (answer: string) =>
      written(api.POST("/questions/{id}/resolve", { params: { path: { id } }, body: { answer } })),
    // It stays pending until the question is shown as answered.
    onSuccess: () => client.invalidateQueries({ queryKey: ledgerKey }),
  });

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        const text = textIn(new FormData(form), "answer");
        if (!text) {
          form.reset();
          form.reportValidity();
        } else if (!resolve.isPending) resolve.mutate(text);
      }}
      className="mt-1 flex max-w-3xl flex-col gap-2"
    >
      <div className="flex items-start gap-2">
        <textarea
          name="answer"
          rows={1}
          required
          aria-label={`Answer to: ${question}`}
          placeholder="Your answer"
          onKeyDown={submitOnCtrlEnter}
          className="control field-sizing-content max-h-60 resize-none"
        />
        <Button type="submit" disabled={resolve.isPending}>
          Answer
        </Button>
      </div>
      <RequestError error={resolve.error} />
    </form>
  );
}
