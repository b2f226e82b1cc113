import {
  Ban,
  Circle,
  CircleArrowRight,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleEllipsis,
  CircleSlash,
} from "lucide-react";
import type { PlanStatus } from "../api/types";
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
