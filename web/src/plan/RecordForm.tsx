import { useLocation } from "wouter";
import { api } from "../api/client";
import type { PlanDefinition, PlanDetail, PlanKind, PlanSummary } from "../api/types";
import { useDraft } from "../lib/drafts";
import { recordLink } from "../lib/links";
import { carryWarnings, withdraw } from "../lib/useWrite";
import { Button } from "../ui/Button";
import { RequestError } from "../ui/Callout";
import { Card } from "../ui/Layout";
import { Clash } from "./Clash";
import {
  changedKeys,
  changesOf,
  clashesOf,
  type Draft,
  keepingMine,
  noDraft,
  takingTheirs,
  type Values,
  withTyped,
} from "./edits";
import { labels } from "./labels";
import { RecordFields } from "./RecordFields";
import { usePlanWrite } from "./usePlanWrite";

interface Props {
  kind: PlanKind;
  /** Absent for a new one. */
  record?: PlanDetail;
  /** What the record says now, or what a new one starts with. */
  saved: Values;
  milestones: PlanSummary[];
}

/** Creates or edits a record. Untouched fields follow the live record, and only changed ones are sent. */
export function RecordForm({ kind, record, saved, milestones }: Props) {
  const [, navigate] = useLocation();
  const [draft, setDraft] = useDraft(record ? `plan edit ${record.id}` : `plan new ${kind}`, noDraft);
  const values = { ...saved, ...draft.typed };
  const changed = changedKeys(draft, saved);
  const clashes = record ? clashesOf(draft, saved) : [];
  const discard = () => setDraft(() => noDraft);

  const write = usePlanWrite((set: PlanDefinition) => {
    if (!record) {
      const required = {
        title: "",
        acceptance_criteria: [],
        validation: [],
        milestone: saved.milestone || undefined,
      };
      return api.POST("/plan", { body: { ...required, ...set, kind } });
    }
    const { id, digest } = record;
    return api.POST("/plan/issues/{id}/edit", { params: { path: { id } }, body: { digest, set } });
  }, discard);

  function change(next: (before: Draft) => Draft) {
    setDraft(next);
    withdraw(write);
  }

  const sendable = !write.isPending && clashes.length === 0 && (!record || changed.length > 0);
  function send() {
    write.mutate(changesOf(draft, saved), {
      onSuccess: ({ output }) => {
        carryWarnings();
        navigate(recordLink((output as PlanSummary).id, kind), { replace: true });
      },
    });
  }

  function leave() {
    discard();
    navigate(record ? recordLink(record.id, kind) : "/plan");
  }

  return (
    <Card>
      <form
        aria-label={record ? `Edit ${record.id}` : `New ${kind}`}
        onSubmit={(event) => {
          event.preventDefault();
          if (sendable) send();
        }}
      >
        <fieldset disabled={write.isPending} className="min-w-0">
          <RecordFields
            {...{ kind, id: record?.id, milestones, values, changed }}
            onChange={(key, value) => change((before) => withTyped(before, key, value, saved))}
          />
        </fieldset>
        <div className="sticky bottom-0 flex max-h-[60dvh] flex-col gap-3 overflow-y-auto border-t bg-surface px-4 py-3">
          {clashes.map((key) => (
            <Clash
              key={key}
              label={labels[key]}
              theirs={saved[key]}
              onKeep={() => change((before) => keepingMine(before, key, saved))}
              onTake={() => change((before) => takingTheirs(before, key))}
            />
          ))}
          {clashes.length === 0 && <RequestError error={write.error} />}
          <div className="flex flex-wrap items-center gap-2">
            <Button type="submit" variant="primary" disabled={!sendable}>
              {record ? "Save" : `Create ${kind}`}
            </Button>
            <Button onClick={leave}>Discard</Button>
            <span className="ml-1 text-muted">
              {write.isError && "What you typed is kept. "}
              {record && `Changed: ${changed.map((key) => labels[key]).join(", ") || "nothing"}.`}
            </span>
          </div>
        </div>
      </form>
    </Card>
  );
}
