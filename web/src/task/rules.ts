import { CircleCheck, CircleDashed, CircleMinus, CircleQuestionMark, CircleX } from "lucide-react";
import type { Judgement, Verification } from "../api/types";
import { carried, type Look } from "../ui/State";

/** A rule as `check` or a ledger line tells it. An imported line may have any name and any result. */
export interface Rule {
  rule: string;
  result: string;
  reason?: string;
  remedy?: string;
  /** It fails only because the task is not finished yet, so it shows as "To do". */
  due?: boolean;
}

const unknown: Look = { word: "Unknown", icon: CircleQuestionMark, tone: "warn" };

const toDo: Look = { word: "To do", icon: CircleDashed, tone: "neutral" };

const results = new Map<string, Look>([
  ["pass", { word: "Pass", icon: CircleCheck, tone: "good" }],
  ["fail", { word: "Fail", icon: CircleX, tone: "bad" }],
  ["skipped", { word: "Skipped", icon: CircleMinus, tone: "neutral" }],
]);

export function lookOfRule({ rule, result, due }: Rule, verify?: Verification): Look {
  if (due) return toDo;
  if (rule === "verification_ran" && result === "pass" && verify?.carried) return carried;
  return results.get(result) ?? unknown;
}

/** "Met" needs the server's `met` and a rule that passed, since an imported finish may have recorded no rules. */
export function lookOfContract(rules: Rule[], met: boolean): Look {
  if (rules.some(({ result, due }) => result === "fail" && !due))
    return { word: "Not met", icon: CircleX, tone: "bad" };
  if (rules.some(({ due }) => due)) return { ...toDo, word: "Still open" };
  const legible = rules.every(({ result }) => results.has(result));
  const shown = legible && rules.some(({ result }) => result === "pass");
  return met && shown ? { word: "Met", icon: CircleCheck, tone: "good" } : unknown;
}

/** Such as "1 fail, 2 unknown, 3 pass". */
export function tally(rules: Rule[], verify?: Verification): string {
  const words = rules.map((rule) => lookOfRule(rule, verify).word.toLowerCase());
  return ["fail", "to do", "unknown", "pass", "carried", "skipped"]
    .filter((word) => words.includes(word))
    .map((word) => `${words.filter((each) => each === word).length} ${word}`)
    .join(", ");
}

/** The rules that may fail in the normal course of a task. The others fail only when something has gone wrong. */
const broughtByTheEnd = [
  "no_open_blockers",
  "verification_ran",
  "note_present",
  "profile_requirements",
  "issue_proven",
];

/** Marks an active task's expected failures as due. A rule that refused its last finish stays a failure. */
export function markDue(rules: Rule[], refusal?: Pick<Judgement, "contract">): Rule[] {
  return rules.map((each) => ({
    ...each,
    due:
      each.result === "fail" &&
      broughtByTheEnd.includes(each.rule) &&
      refusal?.contract[each.rule] !== "fail",
  }));
}

const order = [
  "scope_respected",
  "state_updated",
  "no_open_blockers",
  "verification_ran",
  "note_present",
  "profile_requirements",
  "issue_proven",
];

/** The rules of a finish line, in the order of `check`, after any that it does not know. */
export function rulesOf({ contract }: Pick<Judgement, "contract">): Rule[] {
  return Object.entries(contract)
    .map(([rule, result]) => ({ rule, result }))
    .sort((a, b) => order.indexOf(a.rule) - order.indexOf(b.rule));
}
