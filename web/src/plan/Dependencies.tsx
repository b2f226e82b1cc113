import type { PlanDetail } from "../api/types";
import { Panel } from "../ui/Layout";
import { RecordList } from "./RecordList";

export function Dependencies({
  record: { depends_on = [], dependencies, dependents },
}: {
  record: PlanDetail;
}) {
  const known = new Set(dependencies.map(({ id }) => id));
  const unknown = [...new Set(depends_on)].filter((id) => !known.has(id));
  return (
    <>
      <Panel title="Depends on" flush>
        <RecordList name="Dependencies" records={dependencies} />
        {depends_on.length === 0 && <p className="p-3 text-muted">Nothing.</p>}
        {unknown.length > 0 && (
          <p className={`p-3 wrap-anywhere text-bad ${known.size > 0 ? "border-t" : ""}`}>
            Cannot be followed: <code className="text-xs">{unknown.join(", ")}</code>
          </p>
        )}
      </Panel>
      {dependents.length > 0 && (
        <Panel title="Needed by" flush>
          <RecordList name="Dependents" records={dependents} />
        </Panel>
      )}
    </>
  );
}
