import { useMutation } from "@tanstack/react-query";
import { Send } from "lucide-react";
import { useLocation } from "wouter";
import { answer, api } from "../api/client";
import type { Advisor } from "../api/types";
import { consultCapability } from "../lib/commandLine";
import { useDraft, useFormDraft } from "../lib/drafts";
import { consultationLink } from "../lib/links";
import { useRefusal } from "../session/roles";
import { Button } from "../ui/Button";
import { RequestError } from "../ui/Callout";
import { Panel } from "../ui/Layout";
import { Refusal } from "../ui/Refusal";
import { linesIn, TextField, textIn } from "../ui/TextField";

export function AskForm({ advisors }: { advisors: Advisor[] }) {
  const [, navigate] = useLocation();
  const [ticks, changeTicks] = useDraft("whom to ask", new Map<string, boolean>());
  const chosen = advisors.filter((each) => ticks.get(each.name) ?? isReady(each)).map(({ name }) => name);

  const draft = useFormDraft("consultation");
  const ask = useMutation({
    mutationFn: (form: FormData) => {
      const input = {
        question: textIn(form, "question") ?? "",
        advisors: chosen,
        hypothesis: textIn(form, "hypothesis"),
        facts: linesIn(form, "facts"),
        assumptions: linesIn(form, "assumptions"),
      };
      return answer(api.POST("/executions", { body: { capability: consultCapability, input } }));
    },
    onSuccess: () => {
      draft.discard();
      changeTicks(() => new Map());
    },
  });
  const refusal = useRefusal("operator", "Asking");
  const blocked = ask.isPending || refusal !== undefined || chosen.length === 0;

  return (
    <Panel title="Ask for a second opinion">
      <form
        {...draft.propsFor(ask)}
        onSubmit={(event) => {
          event.preventDefault();
          if (!blocked)
            ask.mutate(new FormData(event.currentTarget), {
              onSuccess: ({ id }) => navigate(consultationLink(id)),
            });
        }}
        className="flex flex-col gap-3"
      >
        <TextField name="question" label="Question" rows={3} required />
        <details>
          <summary className="leading-6 text-muted hover:text-ink">
            Add a hypothesis, facts or assumptions
          </summary>
          <div className="grid grid-cols-1 gap-3 pt-2 sm:grid-cols-2">
            <div className="sm:col-span-2">
              <TextField name="hypothesis" label="Hypothesis" hint="what they should argue against" />
            </div>
            <TextField name="facts" label="Facts" hint="one a line" rows={3} />
            <TextField name="assumptions" label="Assumptions" hint="one a line" rows={3} />
          </div>
        </details>
        <RequestError error={ask.error} />
        <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
          <Button type="submit" variant="primary" disabled={blocked}>
            <Send aria-hidden />
            Ask
          </Button>
          <div role="group" aria-label="Whom to ask" className="flex flex-wrap gap-x-4">
            {advisors.map(({ name }) => (
              <label key={name} className="flex min-h-6 items-center gap-1.5 wrap-anywhere">
                <input
                  type="checkbox"
                  checked={chosen.includes(name)}
                  onChange={({ target }) =>
                    changeTicks((before) => new Map(before).set(name, target.checked))
                  }
                  className="size-4 accent-accent-solid"
                />
                {name}
              </label>
            ))}
          </div>
          <Refusal reason={refusal} />
          {!refusal && chosen.length === 0 && (
            <span className="text-muted">Choose at least one advisor.</span>
          )}
        </div>
      </form>
    </Panel>
  );
}

function isReady({ installed, calls_today, max_calls_per_day }: Advisor): boolean {
  return installed && calls_today < max_calls_per_day;
}
