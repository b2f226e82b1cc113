import { CircleCheck, CircleX, FileCheck, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import type { PlanFinding, PlanValidation } from "../api/types";
import { formatCount } from "../lib/format";
import { recordLink } from "../lib/links";
import { Button } from "../ui/Button";
import { CodeBlock, CopyButton } from "../ui/Copy";
import { Card, Empty, Panel } from "../ui/Layout";
import { Prose } from "../ui/Prose";
import { Label, type Look } from "../ui/State";

const severities: Record<PlanFinding["severity"], Look> = {
  failure: { word: "Failure", icon: CircleX, tone: "bad" },
  warning: { word: "Warning", icon: TriangleAlert, tone: "warn" },
};

export function lookOfValidation({ valid }: PlanValidation): Look {
  return valid
    ? { word: "Valid", icon: CircleCheck, tone: "good" }
    : { word: "Not valid", icon: CircleX, tone: "bad" };
}

export function tallyOf({ files, failures, warnings }: PlanValidation): string {
  return `${formatCount(failures, "failure")} and ${formatCount(warnings, "warning")} in ${formatCount(files, "file")}`;
}

export function placeOf({ path, line }: PlanFinding): string {
  return line ? `${path}:${line}` : path;
}

/** All that validation finds in the plan. */
export function Findings({ validation }: { validation: PlanValidation }) {
  const { findings, files } = validation;
  if (findings.length === 0) {
    return (
      <Card>
        <Empty icon={FileCheck} title="No findings">
          <p>
            {files > 0 ? `Nothing is wrong in ${formatCount(files, "file")}.` : "The plan has no files yet."}{" "}
            To check the same in CI:
          </p>
          <CodeBlock text="majordomus plan validate --dir ." what="the command" />
        </Empty>
      </Card>
    );
  }
  return (
    <Panel title="Findings" tools={<span className="text-xs text-muted">{tallyOf(validation)}</span>} flush>
      <FindingList findings={findings} linked />
    </Panel>
  );
}

const step = 100;

export function FindingList({ findings, linked }: { findings: PlanFinding[]; linked?: boolean }) {
  const [shown, setShown] = useState(step);
  return (
    <>
      <ul className="divide-y">
        {findings.slice(0, shown).map((finding, index) => (
          <li
            key={index}
            className="grid items-start gap-x-3 px-3 py-2 leading-6 wrap-anywhere max-sm:grid-cols-1 sm:grid-cols-[5.5rem_minmax(0,1fr)]"
          >
            <Label {...severities[finding.severity]} />
            <div>
              <p>
                <Prose text={finding.message} />
              </p>
              {finding.suggestion && (
                <p className="text-muted">
                  <Prose text={finding.suggestion} />
                </p>
              )}
              <div className="flex flex-wrap items-center gap-x-3">
                <CopyButton text={placeOf(finding)} what="the place">
                  <span className="block text-left whitespace-normal">{placeOf(finding)}</span>
                </CopyButton>
                <code className="text-xs text-muted">{finding.code}</code>
                {linked && finding.code !== "unreadable" && <RecordOf finding={finding} />}
              </div>
            </div>
          </li>
        ))}
      </ul>
      {findings.length > shown && (
        <div className="flex justify-center border-t p-1.5">
          <Button variant="quiet" onClick={() => setShown(shown + step)}>
            Show more findings
          </Button>
        </div>
      )}
    </>
  );
}

/** The project's file and an intent's have no page. */
function RecordOf({ finding: { id, path } }: { finding: PlanFinding }) {
  const kind = (["issue", "milestone"] as const).find((each) => path.includes(`/${each}s/`));
  return (
    id &&
    kind && (
      <Link href={recordLink(id, kind)} className="link text-xs/6">
        Open {id}
      </Link>
    )
  );
}
