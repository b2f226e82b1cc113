import {
  Ban,
  Circle,
  CircleArrowRight,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleEllipsis,
  CircleQuestionMark,
  CircleSlash,
  CircleX,
  FileDiff,
  GitMerge,
  GitPullRequestArrow,
  History,
} from "lucide-react";
import type { PlanLanding, PlanStatus } from "../api/types";
import type { Look } from "../ui/State";

export const statuses: Record<PlanStatus, Look> = {
  PLANNED: { word: "Planned", icon: CircleDashed, tone: "neutral" },
  BLOCKED: { word: "Blocked", icon: Ban, tone: "neutral" },
  READY: { word: "Ready", icon: Circle, tone: "accent" },
  ACTIVE: { word: "Active", icon: CircleDot, tone: "accent" },
  VERIFY: { word: "Verify", icon: CircleEllipsis, tone: "warn" },
  DONE: { word: "Done", icon: CircleCheck, tone: "good" },
  CANCELLED: { word: "Cancelled", icon: CircleSlash, tone: "neutral" },
  SUPERSEDED: { word: "Superseded", icon: CircleArrowRight, tone: "neutral" },
};

/** In the order of an issue's life. */
export const issueStatuses: PlanStatus[] = ["BLOCKED", "READY", "ACTIVE", "VERIFY", "DONE", "CANCELLED"];

export const landings: Record<PlanLanding["state"], Look> = {
  landed: { word: "Landed", icon: GitMerge, tone: "good" },
  waiting: { word: "Not landed", icon: GitPullRequestArrow, tone: "neutral" },
  altered: { word: "Altered", icon: FileDiff, tone: "warn" },
  unknown: { word: "Cannot land", icon: CircleQuestionMark, tone: "neutral" },
};

export const staleProof: Look = { word: "Stale", icon: History, tone: "warn" };
export const failingProof: Look = { word: "Failing", icon: CircleX, tone: "bad" };

/** The look of a landing. A failing or stale proof takes precedence over its state. */
export function lookOfLanding({ state, stale, failing }: PlanLanding): Look {
  if (failing?.length) return failingProof;
  return stale ? staleProof : landings[state];
}
