import type { ReactNode } from "react";
import type { PlanDetail } from "../api/types";
import { CodeBlock } from "../ui/Copy";
import { Panel } from "../ui/Layout";
import { Paths } from "../ui/Paths";
import { Points } from "../ui/Points";
import { Prose } from "../ui/Prose";

/** The descriptive fields of an issue or a milestone. */
export function Definition({ record }: { record: PlanDetail }) {
  const {
    objective,
    why,
    problem,
    outcome,
    current_state,
    desired_state,
    scope,
    non_scope,
    risk,
    risks,
    claims,
    completion,
  } = record;
  return (
    <Panel title="Definition">
      <Text title="Objective" text={objective} />
      <Text title="Why" text={why} />
      <Text title="Problem" text={problem} />
      <Text title="Outcome" text={outcome} />
      <Text title="Current state" text={current_state} />
      <Text title="Desired state" text={desired_state} />
      <div className="grid grid-cols-1 gap-x-6 gap-y-3 empty:hidden md:grid-cols-2">
        {scope?.length ? (
          <Part title="Scope">
            <Paths paths={scope} />
          </Part>
        ) : null}
        <Points title="Non-scope" items={non_scope} />
      </div>
      <Text title="Risk" text={risk} />
      <Points title="Risks" items={risks} />
      <Points title="Claims" items={claims} />
      <Text title="Completion" text={completion} />
    </Panel>
  );
}

export function Acceptance({ record: { acceptance_criteria, validation } }: { record: PlanDetail }) {
  if (acceptance_criteria.length + validation.length === 0) return null;
  return (
    <Panel title="Acceptance">
      <Points title="Criteria" items={acceptance_criteria} />
      {validation.length > 0 && (
        <Part title="Validation">
          <CodeBlock text={validation.join("\n")} what="the validation commands" />
        </Part>
      )}
    </Panel>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div>
      <h3 className="text-xs/5 text-muted">{title}</h3>
      {children}
    </div>
  );
}

function Text({ title, text }: { title: string; text?: string }) {
  if (!text) return null;
  return (
    <Part title={title}>
      <p className="wrap-anywhere whitespace-pre-wrap">
        <Prose text={text} />
      </p>
    </Part>
  );
}
