import { isObject } from "../api/json";
import type { Answer, Consultation, Execution } from "../api/types";

export interface Question {
  question: string;
  hypothesis?: string;
  facts?: string[];
  assumptions?: string[];
}

export function questionOf({ input, title }: Execution): Question {
  return { question: title, ...(isObject(input) ? input : {}) };
}

export function consultationsOf({ output }: Execution): Consultation[] {
  return isObject(output) && Array.isArray(output.consultations)
    ? (output.consultations as Consultation[])
    : [];
}

/** The advisors that answered, by their stance. */
export function camps(consultations: Consultation[]): Map<Answer["stance"], string[]> {
  const found = new Map<Answer["stance"], string[]>();
  for (const { advisor, answer } of consultations) {
    if (answer) found.set(answer.stance, [...(found.get(answer.stance) ?? []), advisor]);
  }
  return found;
}

export type Verdict = "none" | "single" | "agree" | "disagree" | "alternatives" | "undecided";

/** Only stances are compared, so two alternatives, which may be different ones, are no agreement. */
export function verdictOf(consultations: Consultation[]): Verdict {
  const stances = consultations.flatMap(({ answer }) => (answer ? [answer.stance] : []));
  if (stances.length < 2) return stances.length === 0 ? "none" : "single";
  if (new Set(stances.filter((stance) => stance !== "inconclusive")).size > 1) return "disagree";
  if (stances.includes("inconclusive")) return "undecided";
  return stances.includes("alternative") ? "alternatives" : "agree";
}
