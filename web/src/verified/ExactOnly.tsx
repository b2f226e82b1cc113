import { useQuery } from "@tanstack/react-query";
import { executionQuery } from "../api/queries";
import type { Verified } from "../api/types";
import { Callout } from "../ui/Callout";

/** Says that an answer for a bare content leaves out carried proof, if a command that lacks proof has inputs. */
export function ExactOnly({ verdict: { commit, commands } }: { verdict: Verified }) {
  const nearestPass = commands.find((each) => each.nearest_pass)?.nearest_pass;
  const id = commit ? undefined : nearestPass?.execution_id;
  const { data: pass } = useQuery({ ...executionQuery(id ?? ""), enabled: id !== undefined });
  if (!pass?.fingerprint) return null;
  return (
    <Callout
      severity="info"
      suggestion="Ask about a revision, or run `majordomus verified` in a checkout with these files."
    >
      This answer is about a content with no commit, so it leaves out proof that would carry.
    </Callout>
  );
}
