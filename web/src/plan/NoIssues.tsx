import { Milestone } from "lucide-react";
import { useRefusal } from "../session/roles";
import { CodeBlock } from "../ui/Copy";
import { Card, Empty } from "../ui/Layout";
import { Refusal } from "../ui/Refusal";

function newCommand(kind: string): string {
  return `majordomus plan new ${kind} "Its title" --criterion "What must hold" --validation "make test"`;
}

/** An issue needs a milestone, so where there is none, that comes first. */
export function NoIssues({ milestones }: { milestones: boolean }) {
  const refusal = useRefusal("operator", "Planning");
  return (
    <Card>
      <Empty icon={Milestone} title={milestones ? "No issues yet" : "No plan yet"}>
        <p>
          A plan is milestones and issues in <code className="text-xs">.ai/repo/project/</code>, whose status
          follows from evidence. {milestones ? "Add an issue:" : "Add a milestone, then an issue:"}
        </p>
        {!milestones && <CodeBlock text={newCommand("milestone")} what="the command for a milestone" />}
        <CodeBlock text={newCommand("issue")} what="the command for an issue" />
        <Refusal reason={refusal} />
      </Empty>
    </Card>
  );
}
