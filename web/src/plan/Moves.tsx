import { useId } from "react";
import { api } from "../api/client";
import type { PlanDetail, PlanMove } from "../api/types";
import { useWithdrawal } from "../lib/useWrite";
import { useRefusal } from "../session/roles";
import { Button } from "../ui/Button";
import { RequestError } from "../ui/Callout";
import { Prose } from "../ui/Prose";
import { Refusal } from "../ui/Refusal";
import { usePlanWrite } from "./usePlanWrite";

const words: Record<PlanMove, string> = { start: "Start", verify: "Verify", done: "Done" };

/** An issue's Start, Verify and Done buttons, with why any is disabled. A shared reason is shown once. */
export function Moves({ issue: { id, moves } }: { issue: PlanDetail }) {
  const refusal = useRefusal("operator", "Moving an issue");
  const write = usePlanWrite((move: PlanMove) =>
    api.POST("/plan/issues/{id}/transition", { params: { path: { id } }, body: { move } }),
  );
  useWithdrawal(write, moves);
  const why = useId();
  const furthest = moves.findLast(({ allowed }) => allowed);
  const refusals = moves.flatMap((option) => option.refusal ?? []);
  const byMessage = new Map(refusals.map((each) => [each.message, each]));
  const reasons = [...byMessage.values()];
  const movesOf = (message: string) =>
    moves
      .filter((option) => option.refusal?.message === message)
      .map(({ move }) => words[move])
      .join(", ");

  return (
    <section aria-label="Moves" className="flex flex-col gap-2 border-t px-4 py-3">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        {refusal ? (
          <Refusal reason={refusal} />
        ) : (
          <div className="flex gap-2">
            {moves.map((option) => (
              <Button
                once
                key={option.move}
                variant={option === furthest ? "primary" : "secondary"}
                disabled={!option.allowed || write.isPending}
                aria-describedby={option.allowed ? undefined : why}
                onClick={() => write.mutate(option.move)}
              >
                {words[option.move]}
              </Button>
            ))}
          </div>
        )}
        <ul id={why} className="min-w-0 grow basis-80 wrap-anywhere empty:hidden">
          {reasons.map(({ message, suggestion }) => (
            <li key={message} className="text-muted">
              <span className="text-ink">{movesOf(message)}:</span> {message}.{" "}
              {suggestion && <Prose text={suggestion} />}
            </li>
          ))}
        </ul>
      </div>
      <RequestError error={write.error} />
    </section>
  );
}
