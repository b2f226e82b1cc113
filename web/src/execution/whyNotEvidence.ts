import type { Execution } from "../api/types";

/** Why an ended run is not evidence. The server decides that it is not; this only finds the words. */
export function whyNotEvidence({ capability, custom_input, state, error, repository }: Execution): string {
  if (!capability.startsWith("command.")) return "It is not a declared command.";
  if (custom_input) return "It did not have the default parameters.";
  if (state === "cancelled") return "It was cancelled.";
  if (error && error.code !== "command_failed" && error.code !== "timeout")
    return `It gave no result (${error.code}).`;
  if (!repository?.content) return "Git could not identify the content that it ran on.";
  if (repository.undisturbed === undefined) return "Git could not compare its end with its start.";
  if (!repository.undisturbed)
    return "Files that it started on changed while it ran, or could have changed unseen.";
  return "";
}
