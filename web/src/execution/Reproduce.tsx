import { useQuery } from "@tanstack/react-query";
import { capabilitiesQuery } from "../api/queries";
import type { Execution } from "../api/types";
import { masked, runCommand, shellQuote } from "../lib/commandLine";
import { isObject } from "../lib/json";
import { Callout } from "../ui/Callout";
import { CodeBlock } from "../ui/Copy";
import { Panel } from "../ui/Layout";

export function Reproduce({
  execution: { capability, input, repository, started_at },
}: {
  execution: Execution;
}) {
  const listed = useQuery(capabilitiesQuery).data?.items.some(({ id }) => id === capability);
  // A command or skill that is gone today may exist on its commit. Anything else that is unlisted has a route of its own.
  const runnable = capability.startsWith("command.") || capability.startsWith("skill.") || listed;
  if (!started_at || !runnable) return null;
  const { commit, clean } = repository ?? {};
  const run = runCommand(capability, input);
  const secrets = isObject(input) ? Object.keys(input).filter((name) => input[name] === masked) : [];
  const doubt = doubtAbout(commit, clean);

  return (
    <Panel title="Reproduce" tools={<span className="text-xs text-muted">in the served checkout</span>}>
      {doubt && <Callout severity="warning">{doubt}</Callout>}
      {/* Joined with &&, so that it never runs on another commit when git refuses to switch. */}
      <CodeBlock
        text={commit ? `git switch --detach ${shellQuote(commit)} &&\n${run}` : run}
        what="the commands"
      />
      {secrets.length > 0 && (
        <p className="text-muted">
          Secrets are never stored: replace {masked} with the value of {secrets.join(", ")}.
        </p>
      )}
    </Panel>
  );
}

function doubtAbout(commit?: string, clean?: boolean): string | undefined {
  if (!commit) return "The commit is unknown, so this runs on whatever is checked out.";
  if (clean === undefined) return "It is unknown whether the tree was clean, so the result may differ.";
  if (!clean)
    return "The tree was dirty. Its uncommitted changes are not in this commit, so the result may differ.";
  return undefined;
}
