import type { Verified } from "../api/types";
import { formatCount, shortId } from "../lib/format";
import { Diagnostics } from "../ui/Callout";
import { CopyButton } from "../ui/Copy";
import { CommitLink } from "../ui/Git";
import { Card } from "../ui/Layout";
import { Label } from "../ui/State";
import { CommandRow } from "./CommandRow";
import { isCarried, lookOf } from "./verdict";

export function VerdictCard({ verdict, subject }: { verdict: Verified; subject?: string }) {
  const { content, commit, gate, commands, diagnostics } = verdict;
  const passing = commands.filter(({ verified }) => verified).length;
  const carried = commands.filter(isCarried).length;
  return (
    <Card>
      <section aria-label="Answer" className="border-b px-4 py-3">
        <div className="flex min-h-8 flex-wrap items-center gap-x-3">
          <span role="status" className="flex text-base">
            <Label {...lookOf(verdict)} />
          </span>
          <span className="text-muted">
            {passing} of {formatCount(commands.length, "command")}
            {carried > 0 && `, ${carried} carried from other content with the same inputs`}
          </span>
        </div>
        <div className="flex flex-wrap items-center gap-x-3 text-muted">
          {subject && <span className="wrap-anywhere">{subject}</span>}
          {commit && <CommitLink commit={commit} />}
          <CopyButton text={content} what="the content">
            content {shortId(content)}
          </CopyButton>
          {gate && <span className="font-mono text-xs wrap-anywhere">gate {gate}</span>}
        </div>
        <div className="mt-2 flex flex-col gap-2 empty:hidden">
          <Diagnostics diagnostics={diagnostics} />
        </div>
      </section>
      <ul aria-label="Commands" className="divide-y">
        {commands.map((command, index) => (
          <CommandRow key={`${index} ${command.definition_digest}`} command={command} />
        ))}
      </ul>
    </Card>
  );
}
