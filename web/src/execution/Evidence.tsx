import { FileCheck, FileMinus, FileX } from "lucide-react";
import { Link } from "wouter";
import { type Execution, isFinal } from "../api/types";
import { execCapability, isCommand, provedBy, shortName } from "../lib/commandLine";
import { shortId } from "../lib/format";
import { executionLink, recordLink, verifiedLink } from "../lib/links";
import { Prose } from "../ui/Prose";
import { Label } from "../ui/State";
import { RulingText } from "./Proof";

/** Whether the server counts a run as evidence. Hidden for built-in capabilities that run no check. */
export function Evidence({ execution }: { execution: Execution }) {
  const { capability, input, state, counts, not_counted, leaned_on, retracted, repository } = execution;
  const proved = provedBy(capability, input);
  if (!proved && !isCommand(capability) && capability !== execCapability) return null;
  const content = repository?.content;

  return (
    <section
      aria-label="Evidence"
      className="flex flex-wrap items-center gap-x-3 border-t px-4 py-2 leading-6 wrap-anywhere"
    >
      {!isFinal(state) ? (
        <span className="text-muted">Whether it counts is known at its end.</span>
      ) : retracted ? (
        <>
          <Label word="Retracted" icon={FileX} tone="warn" />
          <RulingText ruling={retracted} />
        </>
      ) : counts && content ? (
        <>
          <Label word="Counts" icon={FileCheck} tone="accent" />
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
          <Label word="Does not count" icon={FileMinus} tone="neutral" />
          {not_counted && (
            <span className="text-muted">
              It <Prose text={not_counted} />.
            </span>
          )}
        </>
      )}
      {leaned_on && (
        <Link href={executionLink(leaned_on)} className="link">
          Open the run that it leaned on
        </Link>
      )}
      {proved && (
        <Link href={recordLink(proved)} className="link">
          Open {proved}
        </Link>
      )}
    </section>
  );
}
