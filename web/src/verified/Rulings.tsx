import { useRef } from "react";
import { api } from "../api/client";
import { executionKey, verifiedKey } from "../api/queries";
import { useDraft, useFormDraft } from "../lib/drafts";
import { useWrite, type WriteRequest } from "../lib/useWrite";
import { useRefusal } from "../session/roles";
import { Button } from "../ui/Button";
import { RequestError } from "../ui/Callout";
import { TextField, textIn } from "../ui/TextField";

/** Lets an admin accept a definition, named by a run of it or by its digest. */
export function Accept({
  definition,
}: {
  definition: { id: string } | { command?: string; digest: string };
}) {
  return (
    <RulingForm
      about={JSON.stringify(definition)}
      verb="Accept"
      noun="definition"
      warning="Read the change to majordomus.yaml first. This definition will count under every gate, and the server will run it. That cannot be undone."
      send={(why) => api.POST("/evidence/accept", { body: { ...definition, why } })}
    />
  );
}

/** Lets an admin withdraw a run from the evidence. */
export function Retract({ id }: { id: string }) {
  return (
    <RulingForm
      about={id}
      verb="Retract"
      noun="run"
      warning="It will never count again, and that cannot be undone. Retracting a failure revives no earlier pass."
      needsWhy
      send={(why = "") => api.POST("/evidence/retract", { body: { id, why } })}
    />
  );
}

interface Props {
  /** Identifies the run or definition, so that each has its own draft. */
  about: string;
  verb: string;
  noun: string;
  warning: string;
  needsWhy?: boolean;
  send: (why?: string) => WriteRequest;
}

function RulingForm({ about, verb, noun, warning, needsWhy, send }: Props) {
  const [asking, changeAsking] = useDraft(`asking ${verb} ${about}`, false);
  const opener = useRef<HTMLButtonElement>(null);
  const rule = useWrite(send, { changes: [executionKey, verifiedKey], done: discard });
  const draft = useFormDraft(`ruling ${verb} ${about}`);
  if (useRefusal("admin", verb)) return null;

  function discard() {
    changeAsking(() => false);
    draft.discard();
  }

  function close() {
    discard();
    rule.reset();
    opener.current?.focus();
  }

  const title = `${verb} this ${noun}`;
  return (
    <div className="flex flex-col items-start gap-2 py-1">
      <Button
        ref={opener}
        aria-expanded={asking}
        onClick={() => (asking ? close() : changeAsking(() => true))}
      >
        {title}…
      </Button>
      {asking && (
        <form
          {...draft.propsFor(rule)}
          aria-label={title}
          onKeyDown={(event) => {
            if (event.key === "Escape") close();
          }}
          onSubmit={(event) => {
            event.preventDefault();
            if (!rule.isPending) rule.mutate(textIn(new FormData(event.currentTarget), "why"));
          }}
          className="flex w-full max-w-xl flex-col gap-2 rounded-lg border bg-canvas p-3 leading-5"
        >
          <p>{warning}</p>
          <TextField
            autoFocus
            name="why"
            label="Why"
            hint={needsWhy ? "It stays on the run." : "Optional. It stays on its runs."}
            required={needsWhy}
          />
          <RequestError error={rule.error} />
          <div className="flex gap-2">
            <Button type="submit" variant="primary" disabled={rule.isPending}>
              {verb}
            </Button>
            <Button onClick={close}>Cancel</Button>
          </div>
        </form>
      )}
    </div>
  );
}
