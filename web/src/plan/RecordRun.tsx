import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import { executionsQuery } from "../api/queries";
import type { Execution } from "../api/types";
import { proveCapability, provedBy } from "../lib/commandLine";
import { shortId } from "../lib/format";
import { withdraw } from "../lib/useWrite";
import { useRefusal } from "../session/roles";
import { Button } from "../ui/Button";
import { RequestError } from "../ui/Callout";
import { Loading } from "../ui/Layout";
import { Refusal } from "../ui/Refusal";
import { textIn } from "../ui/TextField";
import { usePlanWrite } from "./usePlanWrite";

interface Props {
  id: string;
  /** Those that it may cover. */
  tokens: string[];
}

/** Records a passing run as evidence. The runs are fetched once it is opened. */
export function RecordRun(props: Props) {
  const refusal = useRefusal("operator", "Recording evidence");
  const [open, setOpen] = useState(false);
  if (refusal) return <Refusal reason={refusal} />;
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="link leading-6">Record a run that has passed</summary>
      {open && <Form {...props} />}
    </details>
  );
}

function nameOf({ title, created_at, repository }: Execution): string {
  const on = repository?.commit
    ? ` on ${shortId(repository.commit)}${repository.clean ? "" : " (dirty)"}`
    : "";
  return `${title}${on}, ${new Date(created_at).toLocaleString()}`;
}

function Form({ id, tokens }: Props) {
  const { data, error } = useQuery(executionsQuery({ state: "succeeded", limit: 100 }));
  const record = usePlanWrite((body: { covers: string[]; execution?: string }) =>
    api.POST("/plan/issues/{id}/evidence", { params: { path: { id } }, body }),
  );
  if (!data) return error ? <RequestError error={error} /> : <Loading />;

  const runs = data.items.filter(
    ({ counts, capability, input }) =>
      counts && (capability !== proveCapability || provedBy(capability, input) === id),
  );
  if (runs.length === 0)
    return (
      <p className="mt-1 text-muted">
        No recent pass counts. Run a declared command, and it is offered here.
      </p>
    );
  return (
    <form
      onInput={() => withdraw(record)}
      onSubmit={(event) => {
        event.preventDefault();
        const form = new FormData(event.currentTarget);
        if (!record.isPending)
          record.mutate({ covers: [textIn(form, "token") ?? ""], execution: textIn(form, "execution") });
      }}
      className="mt-1 flex flex-col gap-2"
    >
      <div className="flex flex-wrap items-end gap-2">
        <label className="min-w-0 grow-2 basis-64 font-medium">
          Run
          <select name="execution" className="control mt-1 font-normal">
            {runs.map((run) => (
              <option key={run.id} value={run.id}>
                {nameOf(run)}
              </option>
            ))}
          </select>
        </label>
        <label className="min-w-0 grow basis-32 font-medium">
          Covers
          <select name="token" className="control mt-1 font-normal">
            {tokens.map((token) => (
              <option key={token} value={token}>
                {token}
              </option>
            ))}
          </select>
        </label>
        <Button type="submit" disabled={record.isPending}>
          Record
        </Button>
      </div>
      <RequestError error={record.error} />
    </form>
  );
}
