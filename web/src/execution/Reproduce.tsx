import { useQuery } from "@tanstack/react-query";
import { capabilitiesQuery } from "../api/queries";
import type { Execution } from "../api/types";
import { execCommand, masked, programOf, runCommand, shellQuote } from "../lib/commandLine";
import { isObject } from "../lib/json";
import { Callout } from "../ui/Callout";
import { CodeBlock } from "../ui/Copy";
import { Panel } from "../ui/Layout";

export function Reproduce({ execution }: { execution: Execution }) {
  const { capability, input, source, variant, repository, started_at } = execution;
  const listed = useQuery(capabilitiesQuery).data?.items.some(({ id, route }) => id === capability && !route);
  const program = programOf(capability, input);
  // A command or skill that is gone today may exist on its commit. Anything else that is unlisted has a route of its own.
  const runnable =
    capability.startsWith("command.") || capability.startsWith("skill.") || source === "reported" || listed;
  if (!started_at || !runnable) return null;
  const commit = repository?.commit;
  const reported = source === "reported";
  const run = reported ? execCommand(capability, input, variant) : runCommand(capability, input);
  const secrets = isObject(input) ? Object.keys(input).filter((name) => input[name] === masked) : [];
  const doubt = doubtAbout(execution);
  const where = reported ? "at the root of your own checkout" : "in the served checkout";

  return (
    <Panel title="Reproduce" tools={<span className="text-xs text-muted">{where}</span>}>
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
      {program?.argv.some((word) => word.includes(masked)) && (
        <p className="text-muted">Secrets are never stored: {masked} may stand for one.</p>
      )}
    </Panel>
  );
}

function doubtAbout({ repository, ci, diagnostics }: Execution): string | undefined {
  const { commit, clean } = repository ?? {};
  if (diagnostics.some(({ code }) => code === "argv_truncated"))
    return "The record lacks the last arguments, so this is not the whole command.";
  if (!commit) return "The commit is unknown, so this runs on whatever is checked out.";
  if (clean === undefined) return "It is unknown whether the tree was clean, so the result may differ.";
  if (!clean)
    return "The tree was dirty. Its uncommitted changes are not in this commit, so the result may differ.";
  if (ci?.head_commit && ci.head_commit !== commit)
    return "It ran on a merge that CI made, which you may have to fetch first.";
  return undefined;
}
