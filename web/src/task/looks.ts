import {
  ArrowRightLeft,
  Ban,
  CircleCheck,
  CircleDot,
  CircleSlash,
  CircleX,
  Contrast,
  Flag,
} from "lucide-react";
import type { Task } from "../api/types";
import type { Look } from "../ui/State";

const outcomes = new Map<string, Look>([
  ["completed", { word: "Completed", icon: CircleCheck, tone: "good" }],
  ["partial", { word: "Partial", icon: Contrast, tone: "warn" }],
  ["blocked", { word: "Blocked", icon: Ban, tone: "warn" }],
  ["no_match", { word: "No match", icon: CircleSlash, tone: "neutral" }],
  ["failed", { word: "Failed", icon: CircleX, tone: "bad" }],
]);

/** An imported task may have any outcome, or none. */
export function lookOfTask({ state, outcome }: Pick<Task, "state" | "outcome">): Look {
  if (state === "active") return { word: "Active", icon: CircleDot, tone: "accent" };
  if (state === "closed") return { word: "Closed", icon: ArrowRightLeft, tone: "neutral" };
  return outcomes.get(outcome ?? "") ?? { word: "Finished", icon: Flag, tone: "neutral" };
}
