import { type Execution, isFinal } from "../api/types";

/** It ran a command as its own content defines it, and the served majordomus.yaml did not agree. */
export function ranOwnDefinition({ state, definition_digest, defined_as_served }: Execution): boolean {
  return isFinal(state) && definition_digest !== undefined && !defined_as_served;
}
