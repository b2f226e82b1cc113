import type { Effect } from "../api/types";
import { Badge } from "./Badge";

const words: Record<Effect, string> = {
  read: "reads",
  state_mutation: "writes the database",
  repository_mutation: "writes the repository",
};

export function EffectBadge({ effect }: { effect: Effect }) {
  return <Badge tone={effect === "read" ? "neutral" : "accent"}>{words[effect]}</Badge>;
}
