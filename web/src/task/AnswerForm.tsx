import { flushSync } from "react-dom";
import { api } from "../api/client";
import { ledgerKey } from "../api/queries";
import type { Question } from "../api/types";
import { useWrite, withdraw } from "../lib/useWrite";
import { Button } from "../ui/Button";
import { RequestError } from "../ui/Callout";
import { submitOnCtrlEnter } from "../ui/TextField";
import { useAnswerDrafts } from "./useAnswerDrafts";

export function AnswerForm({ question }: { question: Question }) {
  const { id } = question;
  const { drafts, setText } = useAnswerDrafts();
  const text = drafts.get(id)?.text ?? "";
  const resolve = useWrite(
    (answer: string) => api.POST("/questions/{id}/resolve", { params: { path: { id } }, body: { answer } }),
    { changes: [ledgerKey], done: () => setText(question, "") },
  );

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        if (!text.trim()) {
          flushSync(() => setText(question, ""));
          form.reportValidity();
        } else if (!resolve.isPending) resolve.mutate(text.trim());
      }}
      className="mt-1 flex max-w-3xl flex-col gap-2"
    >
      <div className="flex items-start gap-2">
        <textarea
          name="answer"
          rows={1}
          required
          aria-label={`Answer to: ${question.question}`}
          placeholder="Your answer"
          value={text}
          onChange={({ target }) => {
            setText(question, target.value);
            withdraw(resolve);
          }}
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
