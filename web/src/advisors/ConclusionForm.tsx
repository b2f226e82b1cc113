import { useMutation } from "@tanstack/react-query";
import { NotebookPen } from "lucide-react";
import { answer, api, ApiError } from "../api/client";
import { Button } from "../ui/Button";
import { RequestError } from "../ui/Callout";
import { Panel } from "../ui/Layout";
import { linesIn, TextField, textIn } from "../ui/TextField";

export function ConclusionForm({ consultation, subject }: { consultation: string; subject: string }) {
  const record = useMutation({
    mutationFn: async (form: FormData) => {
      const body = {
        kind: "conclusion" as const,
        subject: textIn(form, "subject") ?? "",
        statement: textIn(form, "statement") ?? "",
        rationale: textIn(form, "rationale"),
        evidence: linesIn(form, "evidence"),
        consultations: [consultation],
      };
      const { error, state } = await answer(api.POST("/reasoning", { body }));
      if (error) throw new ApiError(error);
      if (state !== "succeeded") throw new Error(`the record is not written: its execution is ${state}`);
    },
  });

  return (
    <Panel title="Record a conclusion">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          const form = event.currentTarget;
          if (!record.isPending) record.mutate(new FormData(form), { onSuccess: () => form.reset() });
        }}
        className="flex flex-col gap-3"
      >
        <TextField name="subject" label="Subject" rows={1} defaultValue={subject} required />
        <TextField name="statement" label="Conclusion" hint="what you decided" required />
        <TextField name="rationale" label="Rationale" hint="optional" />
        <TextField name="evidence" label="Evidence" hint="optional · one a line" />
        <RequestError error={record.error} />
        <div className="flex items-center gap-3">
          <Button type="submit" variant="primary" disabled={record.isPending}>
            <NotebookPen aria-hidden />
            Record
          </Button>
          <span aria-live="polite" className="text-muted">
            {record.isSuccess ? "Recorded." : "It writes a file in the repository."}
          </span>
        </div>
      </form>
    </Panel>
  );
}
