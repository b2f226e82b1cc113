import { Activity } from "lucide-react";
import { Link } from "wouter";
import { useRefusal } from "../session/roles";
import { buttonClass } from "../ui/Button";
import { Empty } from "../ui/Layout";
import { Refusal } from "../ui/Refusal";

export function NoExecutions() {
  const refusal = useRefusal("operator", "Running a command");
  return (
    <Empty icon={Activity} title="Nothing has run yet">
      <p>
        Each run is recorded here with its commit and what it changed. Start one from this page, or with{" "}
        <code className="text-xs whitespace-nowrap text-ink">majordomus run NAME</code>.
      </p>
      {refusal ? (
        <Refusal reason={refusal} />
      ) : (
        <Link href="/run" className={buttonClass()}>
          Choose a command
        </Link>
      )}
    </Empty>
  );
}
