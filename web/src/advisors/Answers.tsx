import { type Consultation, type Execution, isFinal } from "../api/types";
import { formatDuration } from "../lib/format";
import { Panel } from "../ui/Layout";
import { Points } from "../ui/Points";
import { Label, StateLabel } from "../ui/State";
import { Stopwatch } from "../ui/Time";
import { consultationsOf } from "./consultation";
import { stances, statuses } from "./looks";

const timeClass = "ml-auto text-muted tabular-nums";

/** The answers side by side. Until they arrive, it shows the state of each advisor's step. */
export function Answers({ execution }: { execution: Execution }) {
  const consultations = consultationsOf(execution);
  const answeredFirst = [...consultations].sort((a, b) => Number(!a.answer) - Number(!b.answer));
  return (
    <div className="grid grid-cols-[repeat(auto-fit,minmax(min(20rem,100%),1fr))] gap-4 empty:hidden">
      {answeredFirst.map((each) => (
        <AnswerPanel key={each.advisor} consultation={each} />
      ))}
      {consultations.length === 0 &&
        execution.steps.map(({ name, state, started_at }) => (
          <Panel
            key={name}
            title={name}
            tools={
              !isFinal(state) && (
                <span className={timeClass}>
                  <Stopwatch since={started_at} />
                </span>
              )
            }
          >
            <StateLabel state={state} />
          </Panel>
        ))}
    </div>
  );
}

function AnswerPanel({
  consultation: { advisor, status, answer, diagnostic, duration_ms },
}: {
  consultation: Consultation;
}) {
  return (
    <Panel title={advisor} tools={<span className={timeClass}>{formatDuration(duration_ms)}</span>}>
      <p className="flex items-center gap-3">
        <Label {...(answer ? stances[answer.stance] : statuses[status])} />
        {answer?.confidence && <span className="text-muted">{answer.confidence} confidence</span>}
      </p>
      {diagnostic && <p className="font-mono text-xs/5 wrap-anywhere">{diagnostic}</p>}
      {answer && (
        <>
          <p className="font-medium wrap-anywhere whitespace-pre-wrap">{answer.conclusion}</p>
          <Points title="Risks" items={answer.risks} />
          <Points title="Actions" items={answer.actions} />
          <Points title="Assumptions" items={answer.assumptions} />
          <Points title="What would prove it wrong" items={answer.falsifiers} />
        </>
      )}
    </Panel>
  );
}
