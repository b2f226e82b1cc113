import { useMutation, useQuery } from "@tanstack/react-query";
import { ShieldCheck } from "lucide-react";
import { useLocation } from "wouter";
import { answer, api, faultOf } from "../api/client";
import { repositoryQuery } from "../api/queries";
import type { Verified, VerifiedQuestion } from "../api/types";
import { verifyCapability } from "../lib/commandLine";
import { executionLink } from "../lib/links";
import { useWithdrawal } from "../lib/useWrite";
import { useRefusal } from "../session/roles";
import { Button } from "../ui/Button";

interface Input {
  ref?: string;
  gate?: string;
  command?: string[];
}

/** Starts verify.run and opens its page; POST /verify would answer only at the end. A new question clears the error. */
export function useVerify(question: VerifiedQuestion) {
  const [, navigate] = useLocation();
  const verify = useMutation({
    mutationFn: (input: Input) =>
      answer(api.POST("/executions", { body: { capability: verifyCapability, input } })),
    retry: (failures, error) => failures < 1 && faultOf(error).code === "unavailable",
  });
  useWithdrawal(verify, question);
  const { mutate, isPending, error } = verify;
  const start = (input: Input) => mutate(input, { onSuccess: ({ id }) => navigate(executionLink(id)) });
  return { start, isPending, error };
}

interface Props {
  question: VerifiedQuestion;
  verdict: Verified;
  verify: ReturnType<typeof useVerify>;
}

/** Runs the checks that lack proof. Hidden if the role may not, or if the server cannot check out the content. */
export function VerifyButton({ question: { rev, gate, command }, verdict, verify }: Props) {
  const { data: repository } = useQuery(repositoryQuery);
  const refused = useRefusal("operator", "Verifying");
  // On a ref only isolated commands run, so the served files are used wherever they are the same.
  const behind = verdict.diagnostics.some(({ code }) => code === "ref_stale");
  const served = verdict.content === repository?.content && !behind;
  if (refused || (!served && !rev)) return null;

  const input = { ref: served ? undefined : rev, gate, command: command?.length ? command : undefined };
  return (
    <Button
      once
      title={`Run what lacks proof, ${served ? "in the served checkout" : "where it is isolated or queued"}`}
      disabled={verify.isPending}
      onClick={() => verify.start(input)}
    >
      <ShieldCheck aria-hidden />
      Verify
    </Button>
  );
}
