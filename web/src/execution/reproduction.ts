import { isObject } from "../api/json";
import type { Execution } from "../api/types";
import { execCommand, isSkill, runCommand, shellQuote, verifyCapability } from "../lib/commandLine";
import { ranOwnDefinition } from "./definition";

interface Reproduction {
  where: string;
  commands: string;
  /** For an isolated run: the same without the server. */
  byHand?: string;
}

export function reproductionOf(execution: Execution): Reproduction {
  const { capability, input, source, variant, repository, revision, queue } = execution;
  const commit = revision?.commit ?? repository?.commit;
  // Joined with &&, so that it never runs on another commit when git refuses to switch.
  const onCommit = (run: string) => (commit ? `git switch --detach ${shellQuote(commit)} &&\n${run}` : run);

  if (capability === verifyCapability && isObject(input) && input.ref) {
    return { where: "on the server", commands: runCommand(capability, { ...input, ref: commit }) };
  }
  if (revision) {
    const params = isObject(input) ? { ...input } : {};
    delete params.ref; // a branch may have moved since, and exec takes no ref
    // Only the server runs a skill.
    if (isSkill(capability))
      return {
        where: "in a new throw-away checkout",
        commands: runCommand(capability, { ref: commit, ...params }),
      };
    // `majordomus run` would use the served definition, which is not what ran.
    if (ranOwnDefinition(execution))
      return {
        where: "at the root of your own checkout",
        commands: onCommit(execCommand(capability, params)),
      };
    return {
      where: queue ? `on a worker of ${queue}` : "in a new throw-away checkout",
      commands: runCommand(capability, { ref: commit, ...params }),
      // `majordomus exec` would run the commit's own definition, which is not what ran.
      byHand: repository?.redefined ? undefined : onCommit(execCommand(capability, params)),
    };
  }
  return source === "server"
    ? { where: "in the served checkout", commands: onCommit(runCommand(capability, input)) }
    : {
        where: "at the root of your own checkout",
        commands: onCommit(execCommand(capability, input, variant)),
      };
}

/** Why its commands may not give the same result. */
export function caveatOf({ repository, ci, diagnostics }: Execution): string | undefined {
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
