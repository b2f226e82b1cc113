import { LoaderCircle } from "lucide-react";
import type { Look } from "../ui/State";
import { toneText } from "../ui/tone";

/** A state's icon alone. The parent must name the state for screen readers. */
export function Mark({ look: { icon: Icon, tone } }: { look: Look }) {
  const motion = Icon === LoaderCircle ? "motion-safe:animate-spin" : "";
  return <Icon aria-hidden className={`size-4 ${toneText[tone]} ${motion}`} />;
}
