import type { ForgeStatus } from "../api/deliveries";
import { Callout, FaultCallout } from "../ui/Callout";
import { Fact, Facts, Panel } from "../ui/Layout";
import { Prose } from "../ui/Prose";

/** The state of the server's connection to the forge. */
export function Forge({ forge }: { forge: ForgeStatus }) {
  const { kind, url, repository, gate, run, heads, hook_url, problem, warnings } = forge;
  return (
    <Panel title="Forge">
      {problem && <FaultCallout fault={problem} />}
      <Facts>
        <Fact name="Repository">
          {repository ? <code>{repository}</code> : "Unknown,"} on {kind}{" "}
          {url && <code className="text-muted">{url}</code>}
        </Fact>
        <Fact name="Gate">{gate}</Fact>
        <Fact name="Heads">{`${heads} followed${run ? ", and each push is verified" : ""}`}</Fact>
        <Fact name="Hook">{hook_url && <code>{hook_url}</code>}</Fact>
      </Facts>
      {warnings.length > 0 && (
        <details>
          <summary className="cursor-pointer text-warn">To mend in the set-up: {warnings.length}</summary>
          <div className="mt-2 flex flex-col gap-2">
            {warnings.map(({ summary, suggestion }) => (
              <Callout key={summary} severity="warning" suggestion={suggestion}>
                <Prose text={summary} />
              </Callout>
            ))}
          </div>
        </details>
      )}
    </Panel>
  );
}
