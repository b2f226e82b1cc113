import { useQuery } from "@tanstack/react-query";
import { isObject } from "../api/json";
import { capabilitiesQuery } from "../api/queries";
import type { Execution } from "../api/types";
import { isCommand, isSkill, masked, programOf } from "../lib/commandLine";
import { Callout } from "../ui/Callout";
import { CodeBlock } from "../ui/Copy";
import { Panel } from "../ui/Layout";
import { caveatOf, reproductionOf } from "./reproduction";

export function Reproduce({ execution }: { execution: Execution }) {
  const { capability, input, source, started_at } = execution;
  const program = programOf(capability, input);
  // A command or skill that is gone today may exist on the run's commit. A built-in needs `majordomus run` to offer it.
  const declared = isCommand(capability) || isSkill(capability) || source === "reported";
  const { data } = useQuery({ ...capabilitiesQuery, enabled: !declared });
  const runnable = declared || data?.items.some(({ id, route }) => id === capability && !route);
  if (!started_at || !runnable) return null;
  const { where, commands, byHand } = reproductionOf(execution);
  const secrets = isObject(input) ? Object.keys(input).filter((name) => input[name] === masked) : [];
  const caveat = caveatOf(execution);

  return (
    <Panel title="Reproduce" tools={<span className="text-xs text-muted">{where}</span>}>
      {caveat && <Callout severity="warning">{caveat}</Callout>}
      <CodeBlock text={commands} what="the commands" />
      {byHand && (
        <>
          <p className="text-muted">Or at the root of your own checkout:</p>
          <CodeBlock text={byHand} what="the commands for your checkout" />
        </>
      )}
      {secrets.length > 0 && (
        <p className="text-muted">
          Secrets are never stored: replace {masked} with the value of {secrets.join(", ")}.
        </p>
      )}
      {program?.argv.some((word) => word.includes(masked)) && (
        <p className="text-muted">Secrets are never stored: {masked} may stand for one.</p>
      )}
    </Panel>
  );
}
