import { CircleDashed, MessageSquareQuote, ShieldCheck } from "lucide-react";
import type { PlanDetail, PlanEvidence } from "../api/types";
import type { Look } from "../ui/State";

type Standing = PlanEvidence["standing"] | "missing";

export const standings: Record<Standing, Look> = {
  missing: { word: "Missing", icon: CircleDashed, tone: "neutral" },
  claimed: { word: "Claimed", icon: MessageSquareQuote, tone: "warn" },
  proven: { word: "Proven", icon: ShieldCheck, tone: "good" },
};

const weakestFirst: Standing[] = ["missing", "claimed", "proven"];

interface Coverage {
  token: string;
  required: boolean;
  /** The standing of its best entry. */
  standing: Standing;
  /** Newest first. */
  entries: PlanEvidence[];
}

/** The required tokens, then any others that an entry covers. */
export function coverageOf({
  evidence,
  evidence_required = [],
}: Pick<PlanDetail, "evidence" | "evidence_required">): Coverage[] {
  const tokens = new Set([...evidence_required, ...evidence.map(({ covers }) => covers)]);
  return [...tokens].map((token) => {
    const entries = evidence.filter(({ covers }) => covers === token).reverse();
    const standing =
      weakestFirst.findLast((each) => entries.some((entry) => entry.standing === each)) ?? "missing";
    return { token, required: evidence_required.includes(token), standing, entries };
  });
}

/** A record is proven only if every token is. */
export function weakestOf(tokens: Coverage[]): Standing | undefined {
  return weakestFirst.find((each) => tokens.some(({ standing }) => standing === each));
}

/** Such as "1 missing, 2 proven". */
export function tallyOf(tokens: Coverage[]): string {
  return weakestFirst
    .map((each) => [tokens.filter(({ standing }) => standing === each).length, each] as const)
    .filter(([count]) => count > 0)
    .map((words) => words.join(" "))
    .join(", ");
}
