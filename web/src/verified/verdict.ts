import { useQuery } from "@tanstack/react-query";
import { ShieldCheck, ShieldQuestionMark, ShieldX } from "lucide-react";
import { ApiError } from "../api/client";
import { nothingToCheckQuery } from "../api/commits";
import { verifiedQuery } from "../api/queries";
import type { CheckState, Repository, Verified, VerifiedCommand, VerifiedQuestion } from "../api/types";
import { carried, type Look } from "../ui/State";

export interface Asked {
  verdict?: Verified;
  error: unknown;
}

/** The verdict for a question. It is withheld after a failed refresh, since it may be stale. */
export function useVerdict(question: VerifiedQuestion): Asked {
  const asked = Boolean(question.content ?? question.rev);
  const needsVerifyList = !question.gate && !question.command?.length;
  const nothingToCheck = useQuery({ ...nothingToCheckQuery, enabled: needsVerifyList });
  const answerable = !needsVerifyList || (nothingToCheck.isFetched && !nothingToCheck.data);
  const { data, error } = useQuery({ ...verifiedQuery(question), enabled: asked && answerable });

  if (asked && needsVerifyList && nothingToCheck.data) return { error: new ApiError(nothingToCheck.data) };
  return { verdict: error ? undefined : data, error };
}

/** The verdict for the served checkout's files. If they match its commit, it asks about the commit, which is cheaper. */
export function useCheckoutVerdict(
  { commit, content }: Pick<Repository, "commit" | "content">,
  checks: Pick<VerifiedQuestion, "command" | "gate"> = {},
): Asked {
  const ofCommit = useVerdict({ ...checks, rev: content && commit });
  const uncommitted = !commit || (ofCommit.verdict !== undefined && ofCommit.verdict.content !== content);
  const ofWorkTree = useVerdict({ ...checks, served: true, content: uncommitted ? content : undefined });
  return uncommitted ? ofWorkTree : ofCommit;
}

/** A failure is red. Missing evidence is only a warning. */
const commandLooks: Record<CheckState, Look> = {
  passed: { word: "Verified", icon: ShieldCheck, tone: "good" },
  failed: { word: "Failed", icon: ShieldX, tone: "bad" },
  unproven: { word: "Unproven", icon: ShieldQuestionMark, tone: "warn" },
};

export function isCarried({ verified, basis }: VerifiedCommand): boolean {
  return verified && basis === "inputs";
}

export function lookOfCommand(command: VerifiedCommand): Look {
  return isCarried(command) ? carried : commandLooks[command.state];
}

/** It is green only if every command passed on this very content. */
export function lookOf({ verified, commands }: Verified): Look {
  if (verified)
    return commands.some(isCarried) ? { ...carried, word: "Verified, carried" } : commandLooks.passed;
  const failed = commands.some(({ state }) => state === "failed");
  return { ...commandLooks[failed ? "failed" : "unproven"], word: "Not verified" };
}

/** Such as "Passed: lint. Carried: test." With a no, it names only what lacks proof. */
export function summaryOf({ verified, commands }: Verified): string {
  const groups: Record<string, VerifiedCommand[]> = verified
    ? { Passed: commands.filter((each) => !isCarried(each)), Carried: commands.filter(isCarried) }
    : {
        Failed: commands.filter(({ state }) => state === "failed"),
        "No run counts yet": commands.filter(({ state }) => state === "unproven"),
      };
  return Object.entries({ ...groups, Redefined: commands.filter(({ redefined }) => redefined) })
    .filter(([, group]) => group.length > 0)
    .map(([word, group]) => `${word}: ${group.map(({ name }) => name).join(", ")}.`)
    .join(" ");
}
