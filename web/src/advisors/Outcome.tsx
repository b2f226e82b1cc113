import { type Execution, isFinal } from "../api/types";
import { Label, type Look, states } from "../ui/State";
import { toneBox } from "../ui/tone";
import { camps, consultationsOf, verdictOf } from "./consultation";
import { stances, verdicts } from "./looks";

export function outcomeOf(execution: Execution): Look {
  const { state } = execution;
  const verdict = verdictOf(consultationsOf(execution));
  return verdict === "none" && state !== "failed" ? states[state] : verdicts[verdict];
}

/** Do the advisors agree, and who stands where? */
export function Outcome({ execution }: { execution: Execution }) {
  const look = outcomeOf(execution);
  const consultations = consultationsOf(execution);
  const silent = consultations.filter(({ answer }) => !answer).map(({ advisor }) => advisor);
  return (
    <section
      aria-label="Outcome"
      className={`flex flex-col gap-1 rounded-lg border px-4 py-3 ${toneBox[look.tone]}`}
    >
      <p role="status" className="flex text-base">
        <Label {...look} />
      </p>
      {!isFinal(execution.state) && (
        <p className="text-muted">The answers appear when every advisor has ended.</p>
      )}
      <ul className="flex flex-wrap gap-x-6 gap-y-1 wrap-anywhere empty:hidden">
        {Array.from(camps(consultations), ([stance, advisors]) => (
          <li key={stance} className="flex items-start gap-2">
            <span className="flex shrink-0">
              <Label {...stances[stance]} />
            </span>{" "}
            {advisors.join(", ")}
          </li>
        ))}
        {silent.length > 0 && silent.length < consultations.length && (
          <li className="text-muted">No answer from {silent.join(", ")}</li>
        )}
      </ul>
    </section>
  );
}
