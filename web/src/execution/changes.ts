import { type Execution, isFinal } from "../api/types";
import { formatCount } from "../lib/format";

interface Changes {
  kind: "some" | "none" | "unknown" | "unexpected" | "pending" | "untracked";
  headline: string;
  detail: string;
}

type Facts = Pick<Execution, "effect" | "state" | "started_at" | "repository" | "diagnostics">;

/** Answers "what did it change?". Only a recorded count of zero reads as "nothing". */
export function changesOf({ effect, state, started_at, repository, diagnostics }: Facts): Changes {
  if (diagnostics.some(({ code }) => code === "tree_changed")) {
    return { kind: "unexpected", headline: "Tree changed", detail: "Files changed while this reader ran." };
  }
  if (effect !== "repository_mutation") {
    return {
      kind: "untracked",
      headline: "Not tracked",
      detail: "It is not declared to write to the repository.",
    };
  }
  const count = repository?.changed_count;
  if (count === 0) return { kind: "none", headline: "No paths", detail: "It left every file as it was." };
  if (count !== undefined) return { kind: "some", headline: formatCount(count, "path"), detail: "" };
  if (!isFinal(state))
    return { kind: "pending", headline: "Not yet known", detail: "It is read at the end." };
  if (!started_at) return { kind: "untracked", headline: "Never started", detail: "It ended in the queue." };
  return { kind: "unknown", headline: "Unknown", detail: "No record was made. Files may have changed." };
}
