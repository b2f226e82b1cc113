import { useMutation, useQuery } from "@tanstack/react-query";
import { ShieldCheck } from "lucide-react";
import { useRef } from "react";
import { useLocation } from "wouter";
import { answer, api, faultOf } from "../api/client";
import { repositoryQuery } from "../api/queries";
import type { Verified, VerifiedQuestion } from "../api/types";
import { verifyCapability } from "../lib/commandLine";
import { executionLink } from "../lib/links";
import { useRefusal } from "../session/roles";
import { Button } from "../ui/Button";

interface Input {
  ref?: string;
  gate?: string;
  command?: string[];
}

// crypto.randomUUID is missing on a page that came over plain HTTP.
function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** Starts verify.run, and leads to it. POST /verify would answer only at its end. */
export function useVerify() {
  const [, navigate] = useLocation();
  // A request whose answer was lost goes again under the same key, so that nothing starts twice.
  const keys = useRef(new Map<string, string>());
  const { mutate, isPending, error } = useMutation({
    mutationFn: (input: Input) => {
      const request = JSON.stringify(input);
      const key = keys.current.get(request) ?? newKey();
      keys.current.set(request, key);
      const params = { header: { "Idempotency-Key": key } };
      return answer(api.POST("/executions", { params, body: { capability: verifyCapability, input } }));
    },
    retry: (failures, error) => failures < 1 && faultOf(error).code === "unavailable",
  });
  const start = (input: Input) => mutate(input, { onSuccess: ({ id }) => navigate(executionLink(id)) });
  return { start, isPending, error };
}

interface Props {
  question: VerifiedQuestion;
  verdict: Verified;
  verify: ReturnType<typeof useVerify>;
}

/** Runs what an answer lacks. It is there only for those who may, and for content that the server can check out. */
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
      title={`Run what lacks proof, ${served ? "in the served checkout" : "where it is isolated or queued"}`}
      disabled={verify.isPending}
      onClick={() => verify.start(input)}
    >
      <ShieldCheck aria-hidden />
      Verify
    </Button>
  );
}
