import { useQuery } from "@tanstack/react-query";
import { ShieldCheck, ShieldQuestionMark, ShieldX } from "lucide-react";
import { verifiedQuery } from "../api/queries";
import type { CheckState, Verified, VerifiedQuestion } from "../api/types";
import type { Look } from "../ui/State";

/** The answer to this very question. An earlier one, or one that could not be renewed, is withheld. */
export function useVerdict(question: VerifiedQuestion): { verdict?: Verified; error: unknown } {
  const asked = Boolean(question.content ?? question.rev);
  const { data, error } = useQuery({ ...verifiedQuery(question), enabled: asked });
  return { verdict: error ? undefined : data, error };
}

/** A failure is red. Missing evidence is only a warning. */
export const commandLooks: Record<CheckState, Look> = {
  passed: { word: "Verified", icon: ShieldCheck, tone: "good" },
  failed: { word: "Failed", icon: ShieldX, tone: "bad" },
  unproven: { word: "Unproven", icon: ShieldQuestionMark, tone: "warn" },
};

export function lookOf({ verified, commands }: Verified): Look {
  if (verified) return commandLooks.passed;
  const failed = commands.some(({ state }) => state === "failed");
  return { ...commandLooks[failed ? "failed" : "unproven"], word: "Not verified" };
}
