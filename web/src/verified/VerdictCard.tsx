import { Link } from "wouter";
import type { Verified, VerifiedCommand } from "../api/types";
import { formatCount, shortId } from "../lib/format";
import { executionLink } from "../lib/links";
import { Badge } from "../ui/Badge";
import { Diagnostics } from "../ui/Callout";
import { CopyButton } from "../ui/Copy";
import { CommitLink } from "../ui/Git";
import { Card } from "../ui/Layout";
import { Prose } from "../ui/Prose";
import { Label, states } from "../ui/State";
import { commandLooks, lookOf } from "./verdict";

export function VerdictCard({ verdict, subject }: { verdict: Verified; subject?: string }) {
  const { content, commit, commands, diagnostics } = verdict;
  const passing = commands.filter(({ verified }) => verified).length;
  return (
    <Card>
      <section aria-label="Answer" className="border-b px-4 py-3">
        <div className="flex min-h-8 flex-wrap items-center gap-x-3">
          <span role="status" className="flex text-base">
            <Label {...lookOf(verdict)} />
          </span>
          <span className="text-muted">
            {passing} of {formatCount(commands.length, "command")}
          </span>
        </div>
        <div className="flex flex-wrap items-center gap-x-3 text-muted">
          {subject && <span className="wrap-anywhere">{subject}</span>}
          {commit && <CommitLink commit={commit} />}
          <CopyButton text={content} what="the content">
            content {shortId(content)}
          </CopyButton>
        </div>
        <div className="mt-2 flex flex-col gap-2 empty:hidden">
          <Diagnostics diagnostics={diagnostics} />
        </div>
      </section>
      <ul aria-label="Commands" className="divide-y">
        {commands.map((command, index) => (
          <CommandRow key={index} command={command} />
        ))}
      </ul>
    </Card>
  );
}

function CommandRow({ command }: { command: VerifiedCommand }) {
  const { name, state, flaky, reason, suggestion, variants } = command;
  return (
    <li
      aria-label={name}
      className="grid grid-cols-1 gap-x-4 px-4 py-2.5 leading-6 sm:grid-cols-[7rem_minmax(0,1fr)]"
    >
      <span className="flex h-6">
        <Label {...commandLooks[state]} />
      </span>
      <div className="wrap-anywhere">
        <h2 className="flex items-center gap-2 font-mono font-medium">
          {name}
          {flaky && <Flaky />}
        </h2>
        {reason && (
          <p>
            <Prose text={reason} />
          </p>
        )}
        {suggestion && (
          <p className="text-muted">
            <Prose text={suggestion} />
          </p>
        )}
        {variants.map((seen) => (
          <div key={seen.execution_id} className="flex flex-wrap items-center gap-x-3 text-xs/6">
            <span className="flex w-16">
              <Label {...(seen.passed ? { ...states.succeeded, word: "Passed" } : states.failed)} />
            </span>
            {seen.variant ? (
              <Badge>{seen.variant}</Badge>
            ) : (
              (variants.length > 1 || name.includes("@")) && <span className="text-muted">no variant</span>
            )}
            <Link href={executionLink(seen.execution_id)} className="link font-mono">
              {seen.execution_id}
            </Link>
            {seen.flaky && variants.length > 1 && <Flaky />}
          </div>
        ))}
      </div>
    </li>
  );
}

function Flaky() {
  return (
    <span className="flex font-sans">
      <Badge tone="warn" title="It has both passed and failed on this content">
        flaky
      </Badge>
    </span>
  );
}
