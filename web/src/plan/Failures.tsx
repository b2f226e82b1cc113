import { Link } from "wouter";
import type { PlanFinding, PlanValidation } from "../api/types";
import { formatCount } from "../lib/format";
import { planLink } from "../lib/links";
import { Callout } from "../ui/Callout";
import { Prose } from "../ui/Prose";
import { placeOf } from "./Findings";

/** Warns that the plan is not valid. It names one failure, and prefers one that affects statuses. */
export function Failures({ validation, problems }: { validation: PlanValidation; problems: PlanFinding[] }) {
  const first = problems[0] ?? validation.findings[0];
  if (validation.valid || !first) return null;
  return (
    <Callout severity="warning">
      <code className="text-xs">{placeOf(first)}</code>: <Prose text={first.message} />.{" "}
      {problems.length > 0 && "Until that is mended, the plan below may be incomplete or hold work back. "}
      <Link href={planLink("findings")} className="link underline">
        See {formatCount(validation.failures, "failure")}
      </Link>
    </Callout>
  );
}
