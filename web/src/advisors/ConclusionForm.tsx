import { NotebookPen } from "lucide-react";
import { api } from "../api/client";
import { useFormDraft } from "../lib/drafts";
import { useWrite } from "../lib/useWrite";
import { useRefusal } from "../session/roles";
import { Button } from "../ui/Button";
import { RequestError } from "../ui/Callout";
import { Panel } from "../ui/Layout";
import { Refusal } from "../ui/Refusal";
import { linesIn, TextField, textIn } from "../ui/TextField";

export function ConclusionForm({ consultation, subject }: { consultation: string; subject: string }) {
  const draft = useFormDraft(`conclusion ${consultation}`);
  const record = useWrite(
    (form: FormData) => {
      const body = {
        kind: "conclusion" as const,
        subject: textIn(form, "subject") ?? "",
        statement: textIn(form, "statement") ?? "",
        rationale: textIn(form, "rationale"),
        evidence: linesIn(form, "evidence"),
        consultations: [consultation],
      };
      return api.POST("/reasoning", { body });
    },
    { done: draft.discard },
  );
  const refusal = useRefusal("operator", "Recording");
  const blocked = record.isPending || refusal !== undefined;

  return (
    <Panel title="Record a conclusion">
      <form
        {...draft.propsFor(record)}
        onSubmit={(event) => {
          event.preventDefault();
          const form = event.currentTarget;
          if (!blocked) record.mutate(new FormData(form), { onSuccess: () => form.reset() });
        }}
        className="flex flex-col gap-3"
      >
        <TextField name="subject" label="Subject" rows={1} defaultValue={subject} required />
        <TextField name="statement" label="Conclusion" hint="what you decided" required />
        <TextField name="rationale" label="Rationale" hint="optional" />
        <TextField name="evidence" label="Evidence" hint="optional · one a line" />
        <RequestError error={record.error} />
        <div className="flex items-center gap-3">
          <Button type="submit" variant="primary" disabled={blocked}>
            <NotebookPen aria-hidden />
            Record
          </Button>
          <span aria-live="polite" className="text-muted">
            <Refusal reason={refusal} />
            {!refusal && (record.isSuccess ? "Recorded." : "It writes a file in the repository.")}
          </span>
        </div>
      </form>
    </Panel>
  );
}
