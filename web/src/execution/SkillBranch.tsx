import { Link } from "wouter";
import { isObject } from "../api/json";
import type { Execution } from "../api/types";
import { executionLink } from "../lib/links";
import { RequestError } from "../ui/Callout";
import { CopyButton } from "../ui/Copy";
import { CommitLink } from "../ui/Git";
import { Panel } from "../ui/Layout";
import { useVerdict } from "../verified/verdict";
import { VerdictCard } from "../verified/VerdictCard";

interface Work {
  branch: string;
  commit: string;
  pushed_to?: string;
  verification?: string;
}

/** The branch that a skill has left its work on, if any. */
export function workOf({ capability, output }: Execution): Work | undefined {
  const made = capability.startsWith("skill.") && isObject(output) && typeof output.branch === "string";
  return made ? (output as unknown as Work) : undefined;
}

/** A skill's branch, and how its commit stands now. */
export function SkillBranch({ work: { branch, commit, pushed_to, verification } }: { work: Work }) {
  const { verdict, error } = useVerdict({ rev: commit });
  const checks = verification && (
    <Link href={executionLink(verification)} className="link ml-auto">
      Open its checks
    </Link>
  );
  return (
    <Panel title="Branch" tools={checks}>
      <div className="flex flex-col gap-2">
        <div className="flex flex-wrap items-center gap-x-3">
          <CopyButton text={branch} what="the branch’s name">
            {branch}
          </CopyButton>
          <CommitLink commit={commit} />
          <span className="text-muted">
            {pushed_to ? `Pushed to ${pushed_to}` : "In the served repository, not pushed"}
          </span>
        </div>
        <RequestError error={error} />
        {verdict && <VerdictCard verdict={verdict} subject="As it stands now" />}
      </div>
    </Panel>
  );
}
