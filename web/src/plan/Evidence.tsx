import type { PlanDetail } from "../api/types";
import { proveCommand } from "../lib/commandLine";
import { Badge } from "../ui/Badge";
import { CodeBlock } from "../ui/Copy";
import { Panel } from "../ui/Layout";
import { Label } from "../ui/State";
import { coverageOf, standings } from "./coverage";
import { EvidenceEntry } from "./EvidenceEntry";
import { RecordRun } from "./RecordRun";

/** Each token with what covers it, and how to prove those that are not proven. */
export function Evidence({ record }: { record: PlanDetail }) {
  const { id, status, validation } = record;
  const tokens = coverageOf(record);
  const unproven = tokens.filter(({ required, standing }) => required && standing !== "proven");
  const dropped = status === "CANCELLED" || status === "SUPERSEDED";
  return (
    <Panel title="Evidence" flush>
      {tokens.length === 0 && <p className="p-3 text-muted">None is required or recorded.</p>}
      <ul className="divide-y">
        {tokens.map(({ token, required, entries }) => (
          <li key={token} aria-label={token} className="flex flex-col gap-2 px-3 py-2.5">
            <div className="flex flex-wrap items-center gap-x-3">
              <h3 className="font-mono text-xs/5 font-semibold wrap-anywhere">{token}</h3>
              <Badge>{required ? "required" : "not required"}</Badge>
              {entries.length === 0 && <Label {...standings.missing} />}
            </div>
            {entries.map((entry, index) => (
              <EvidenceEntry key={index} entry={entry} />
            ))}
          </li>
        ))}
      </ul>
      {unproven.length > 0 && !dropped && (
        <div className="flex flex-col gap-2 border-t p-3">
          {validation.length > 0 && (
            <>
              <p className="text-muted">To prove it, run its validation in your checkout:</p>
              <CodeBlock text={proveCommand(id)} what="the command" />
            </>
          )}
          <RecordRun id={id} tokens={unproven.map(({ token }) => token)} />
        </div>
      )}
    </Panel>
  );
}
