import { Play } from "lucide-react";
import { Link } from "wouter";
import { useRefusal } from "../session/roles";
import { buttonClass } from "../ui/Button";

/** Leads to the commands, for those who may run one. */
export function RunButton() {
  if (useRefusal("operator", "Running a command")) return null;
  return (
    <Link href="/run" className={buttonClass("primary")}>
      <Play aria-hidden />
      Run
    </Link>
  );
}
