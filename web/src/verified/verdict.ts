import { useQuery } from "@tanstack/react-query";
import { ShieldCheck, ShieldQuestionMark, ShieldX } from "lucide-react";
import { faultOf } from "../api/client";
import { verifiedQuery } from "../api/queries";
import type { Verified, VerifiedCommand, VerifiedQuestion } from "../api/types";
import type { Look } from "../ui/State";

/** The answer to this very question. An earlier one, or one that could not be renewed, is withheld. */
export function useVerdict(question: VerifiedQuestion): { verdict?: Verified; error: unknown } {
  const asked = Boolean(question.content ?? question.rev);
  const { data, error } = useQuery({ ...verifiedQuery(question), enabled: asked });
  return { verdict: error ? undefined : data, error };
}

/** Whether the server only lacks a `verify` list. Other bad input has the same code. */
export function isNothingToCheck(error: unknown): boolean {
  const { code, message } = faultOf(error);
  return code === "invalid_input" && message.includes("no command to check");
}

/** A failure is red. Missing evidence is only a warning. */
export function lookOf(commands: VerifiedCommand[]): Look {
  if (commands.every(({ verified }) => verified))
    return { word: "Verified", icon: ShieldCheck, tone: "good" };
  return commands.some(({ variants }) => variants.some(({ passed }) => !passed))
    ? { word: "Not verified", icon: ShieldX, tone: "bad" }
    : { word: "Not verified", icon: ShieldQuestionMark, tone: "warn" };
}
