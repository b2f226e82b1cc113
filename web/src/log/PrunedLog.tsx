import { Panel } from "../ui/Layout";

export function PrunedLog() {
  return (
    <Panel title="Log">
      <p className="py-6 text-center text-muted">
        The log was dropped, as it is older than the server’s{" "}
        <code className="text-xs whitespace-nowrap text-ink">--keep-logs</code>. An older backup may have it.
      </p>
    </Panel>
  );
}
