import type { Diagnostic, Execution } from "../api/types";

export function diagnosticOf({ diagnostics }: Execution, code: string): Diagnostic | undefined {
  return diagnostics.find((each) => each.code === code);
}

/** A diagnostic that failed the run is repeated in the run's error, in other words but with the same remedy. */
function isTheError({ severity, suggestion }: Diagnostic, { state, error }: Execution): boolean {
  return (
    state === "failed" && severity === "error" && Boolean(suggestion) && suggestion === error?.suggestion
  );
}

/** The diagnostics that no other part of an execution's page shows. */
export function untoldDiagnostics(execution: Execution): Diagnostic[] {
  const { diagnostics, fingerprint, watched, undeclared_reads, leaned_on, not_counted, retracted } =
    execution;
  const told: Record<string, unknown> = {
    awaiting_approval: true,
    approved: execution.approval?.approved,
    rejected: execution.approval?.rejected,
    not_watched: fingerprint && watched === false,
    undeclared_reads: undeclared_reads?.length,
    leaned_on_other_content: leaned_on && !retracted && not_counted?.includes(leaned_on),
  };
  return diagnostics.filter((each) => !told[each.code] && !isTheError(each, execution));
}
