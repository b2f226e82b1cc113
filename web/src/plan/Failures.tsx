import { Link } from "wouter";
import type { PlanFinding, PlanValidation } from "../api/types";
import { formatCount } from "../lib/format";
import { planLink } from "../lib/links";
import { Callout } from "../ui/Callout";
import { Prose } from "../ui/Prose";
import { placeOf } from "./Findings";

/** Says above a view that it may be wrong or lack something. What bears on the statuses is named first. */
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
