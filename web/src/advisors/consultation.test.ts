import { expect, test } from "vitest";
import type { Answer, Consultation } from "../api/types";
import { type Verdict, verdictOf } from "./consultation";

function consultation(stance: Answer["stance"] | null): Consultation {
  if (!stance) return { advisor: "a", status: "timeout", duration_ms: 1 };
  const answer = { conclusion: "So.", stance, assumptions: [], risks: [], actions: [], falsifiers: [] };
  return { advisor: "a", status: "completed", duration_ms: 1, answer };
}

test.each<[(Answer["stance"] | null)[], Verdict]>([
  [[null], "none"],
  [["supports", null], "single"],
  [["opposes", "opposes", null], "agree"],
  [["supports", "opposes", "inconclusive"], "disagree"],
  [["supports", "alternative"], "disagree"],
  [["supports", "inconclusive"], "undecided"],
  [["inconclusive", "inconclusive"], "undecided"],
  [["alternative", "alternative"], "alternatives"],
])("the stances %j come to %s", (stances, verdict) => {
  expect(verdictOf(stances.map(consultation))).toBe(verdict);
});
