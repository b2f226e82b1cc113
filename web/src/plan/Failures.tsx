import { Link } from "wouter";
import type { PlanFinding, PlanValidation } from "../api/types";
import { formatCount } from "../lib/format";
import { planLink } from "../lib/links";
import { Callout } from "../ui/Callout";
import { Prose } from "../ui/Prose";
import { placeOf } from "./Findings";

/** Says above a view that it may be wrong or lack something. A file that cannot be read is named first. */
export function Failures({
  validation,
  unreadable,
}: {
  validation: PlanValidation;
  unreadable: PlanFinding[];
}) {
  const first = unreadable[0] ?? validation.findings[0];
  if (validation.valid || !first) return null;
  return (
    <Callout severity="warning">
      <code className="text-xs">{placeOf(first)}</code>: <Prose text={first.message} />.{" "}
      {unreadable.length > 0 && "What cannot be read is left out. "}
      <Link href={planLink("findings")} className="link underline">
        See {formatCount(validation.failures, "failure")}
      </Link>
    </Callout>
  );
}
