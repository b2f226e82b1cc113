import { FileCheck, FileMinus } from "lucide-react";
import { Link } from "wouter";
import { type Execution, isFinal } from "../api/types";
import { execCapability, isCommand, provedBy, shortName } from "../lib/commandLine";
import { shortId } from "../lib/format";
import { recordLink, verifiedLink } from "../lib/links";
import { Label } from "../ui/State";

/** Whether a run says anything about its content. Nobody expects that of a built-in capability. */
export function Evidence({ execution }: { execution: Execution }) {
  const { capability, input, state, evidence, not_evidence, repository } = execution;
  const proved = provedBy(capability, input);
  if (!proved && !isCommand(capability) && capability !== execCapability) return null;
  const content = repository?.content;

  return (
    <section
      aria-label="Evidence"
      className="flex flex-wrap items-center gap-x-3 border-t px-4 py-2 leading-6"
    >
      {!isFinal(state) ? (
        <span className="text-muted">Whether it is evidence is known at its end.</span>
      ) : evidence && content ? (
        <>
          <Label word="Evidence" icon={FileCheck} tone="accent" />
          <span className="text-muted">
            It shows that content <code className="text-xs">{shortId(content)}</code>{" "}
            {state === "succeeded" ? "passed" : "failed"}
            {proved && ` the validation of ${proved}`}.
          </span>
          {!proved && (
            <Link href={verifiedLink({ content, command: [shortName(capability)] })} className="link">
              Is it verified?
            </Link>
          )}
        </>
      ) : (
        <>
          <Label word="Not evidence" icon={FileMinus} tone="neutral" />
          {not_evidence && <span className="text-muted">It {not_evidence}.</span>}
        </>
      )}
      {proved && (
        <Link href={recordLink(proved)} className="link">
          Open {proved}
        </Link>
      )}
    </section>
  );
}
