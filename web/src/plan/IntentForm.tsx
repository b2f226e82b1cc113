import { api } from "../api/client";
import { useFormDraft } from "../lib/drafts";
import { useRefusal } from "../session/roles";
import { Button } from "../ui/Button";
import { RequestError } from "../ui/Callout";
import { Panel } from "../ui/Layout";
import { Refusal } from "../ui/Refusal";
import { LineField, TextField, textIn } from "../ui/TextField";
import { usePlanWrite } from "./usePlanWrite";

export function IntentForm() {
  const refusal = useRefusal("operator", "Proposing");
  const draft = useFormDraft("intent");
  const propose = usePlanWrite((form: FormData) => {
    const body = {
      statement: textIn(form, "statement") ?? "",
      title: textIn(form, "title"),
      id: textIn(form, "id"),
    };
    return api.POST("/intents", { body });
  }, draft.discard);
  return (
    <Panel title="Propose an intent">
      {refusal ? (
        <Refusal reason={refusal} />
      ) : (
        <form
          {...draft.propsFor(propose)}
          onSubmit={(event) => {
            event.preventDefault();
            const form = event.currentTarget;
            if (!propose.isPending) propose.mutate(new FormData(form), { onSuccess: () => form.reset() });
          }}
          className="flex flex-col gap-3"
        >
          <TextField name="statement" label="Statement" hint="what should be true" rows={3} required />
          <LineField name="title" label="Title" hint="optional" />
          <LineField name="id" label="Id" hint="optional · a-z, 0-9 and hyphens" pattern="[a-z][a-z0-9\-]*" />
          <RequestError error={propose.error} />
          <div className="flex items-center gap-3">
            <Button type="submit" variant="primary" disabled={propose.isPending}>
              Propose
            </Button>
            <span aria-live="polite" className="text-muted">
              {propose.isSuccess ? "Proposed." : "It writes a file in the repository."}
            </span>
          </div>
        </form>
      )}
    </Panel>
  );
}
