import {
  CircleCheck,
  CircleHelp,
  CircleSlash,
  CircleX,
  Equal,
  EqualNot,
  MessageSquare,
  Split,
  ThumbsDown,
  ThumbsUp,
} from "lucide-react";
import type { Answer, Consultation } from "../api/types";
import type { Look } from "../ui/State";
import type { Verdict } from "./consultation";

export const stances: Record<Answer["stance"], Look> = {
  supports: { word: "Supports", icon: ThumbsUp, tone: "good" },
  opposes: { word: "Opposes", icon: ThumbsDown, tone: "bad" },
  alternative: { word: "Alternative", icon: Split, tone: "accent" },
  inconclusive: { word: "Inconclusive", icon: CircleHelp, tone: "neutral" },
};

export const statuses: Record<Consultation["status"], Look> = {
  completed: { word: "Completed", icon: CircleCheck, tone: "good" },
  empty: { word: "Empty answer", icon: CircleX, tone: "bad" },
  malformed: { word: "Malformed answer", icon: CircleX, tone: "bad" },
  timeout: { word: "Timed out", icon: CircleX, tone: "bad" },
  cancelled: { word: "Cancelled", icon: CircleSlash, tone: "neutral" },
  rate_limited: { word: "Rate limited", icon: CircleX, tone: "bad" },
  auth_failed: { word: "Authentication failed", icon: CircleX, tone: "bad" },
  unavailable: { word: "Unavailable", icon: CircleX, tone: "bad" },
  error: { word: "Error", icon: CircleX, tone: "bad" },
};

export const verdicts: Record<Verdict, Look> = {
  none: { word: "No advisor answered", icon: CircleX, tone: "bad" },
  single: { word: "One advisor answered", icon: MessageSquare, tone: "neutral" },
  agree: { word: "The stances agree", icon: Equal, tone: "accent" },
  disagree: { word: "The advisors disagree", icon: EqualNot, tone: "warn" },
  alternatives: { word: "All offer alternatives", icon: Split, tone: "accent" },
  undecided: { word: "No common stance", icon: CircleHelp, tone: "neutral" },
};
