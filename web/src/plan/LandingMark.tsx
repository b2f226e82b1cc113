import type { PlanLanding } from "../api/types";
import { Label } from "../ui/State";
import { lookOfLanding } from "./looks";

/** An issue's landing state for a list, shown only if it needs attention. */
export function LandingMark({ landing }: { landing?: PlanLanding }) {
  const look = landing && lookOfLanding(landing);
  if (!look || look.tone === "good") return null;
  return (
    <span className="flex shrink-0 text-xs/5">
      <Label {...look} />
    </span>
  );
}
