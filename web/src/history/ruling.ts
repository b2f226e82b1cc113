import type { HistoryItem } from "../api/types";
import { shortName } from "../lib/commandLine";
import { shortId } from "../lib/format";
import { fieldsOf } from "./line";

/** A ruling or a decision as a sentence, with the run that it is about. Undefined if the line lacks a field. */
export function rulingOf({
  event,
  line,
}: Pick<HistoryItem, "event" | "line">): { sentence: string; run?: string } | undefined {
  const decided = event === "execution.approved" || event === "execution.rejected";
  if (!decided && !event.startsWith("evidence.")) return undefined;
  const texts = Object.entries(fieldsOf(line)).filter(
    (field): field is [string, string] => typeof field[1] === "string",
  );
  const { actor, why, command, digest, run, capability, variant, state, execution, requested_by } =
    Object.fromEntries(texts);
  const end = why ? `: ${why}` : ".";
  if (decided && actor && execution && capability && requested_by) {
    const verb = event.replace("execution.", "");
    return {
      sentence: `${actor} ${verb} ${shortName(capability)} for ${requested_by}${end}`,
      run: execution,
    };
  }
  if (event === "evidence.accepted" && actor && command && digest) {
    return { sentence: `${actor} accepted the definition ${shortId(digest)} of ${command}${end}` };
  }
  if (event === "evidence.retracted" && actor && run && capability && state) {
    const check = shortName(capability) + (variant ? `@${variant}` : "");
    const what = state === "succeeded" ? "a pass" : `a ${state} run`;
    return { sentence: `${actor} retracted ${what} of ${check}${end}`, run };
  }
  return undefined;
}
