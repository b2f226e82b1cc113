import { Link } from "wouter";
import type { PlanDetail } from "../api/types";
import { planLink, recordLink } from "../lib/links";
import { Answer, AnswerCard, headline } from "../ui/Answer";
import { Label, states } from "../ui/State";
import { Blockers } from "./Blockers";
import { coverageOf, standings, tallyOf, weakestOf } from "./coverage";
import { hindrance } from "./hindrance";
import { LandingMark } from "./LandingMark";
import { failingProof, staleProof, statuses } from "./looks";
import { Moves } from "./Moves";
import { ProgressBar, progressOf } from "./Progress";

const failedValidation = { ...states.failed, word: "Validation failed" };

/** A proof that no longer holds is not shown as proven. */
function lookOfProof({ failed_validation, landing }: PlanDetail, weakest: ReturnType<typeof weakestOf>) {
  if (failed_validation) return failedValidation;
  if (landing?.failing?.length) return failingProof;
  if (landing?.stale && weakest === "proven") return staleProof;
  return weakest && standings[weakest];
}

/** The top of a record's page: its status, its proof, and its milestone or progress. */
export function Summary({ record }: { record: PlanDetail }) {
  const { kind, status, wave, priority, profile, milestone, counts } = record;
  const required = coverageOf(record).filter((token) => token.required);
  const proof = lookOfProof(record, weakestOf(required));
  const depth = kind === "issue" ? "Wave" : "Rank";
  const place = [wave === undefined ? "In or behind a cycle" : `${depth} ${wave}`, priority, profile]
    .filter(Boolean)
    .join(" · ");
  return (
    <AnswerCard footer={kind === "issue" && <Moves issue={record} />}>
      <Answer question="Status" detail={<span className="wrap-anywhere">{place}</span>}>
        <span role="status" className={`flex ${headline}`}>
          <Label {...statuses[status]} />
        </span>
        <span title={hindrance(record)} className="truncate text-muted">
          <Blockers record={record} />
          {status === "BLOCKED" && !record.blocked_by && (
            <Link href={planLink("findings")} className="link">
              See the findings
            </Link>
          )}
        </span>
      </Answer>
      <Answer question="Proof" detail={tallyOf(required)}>
        <span className={`flex ${headline} text-muted`}>
          {proof ? <Label {...proof} /> : "None required"}
        </span>
        {proof === standings.proven && <LandingMark landing={record.landing} />}
      </Answer>
      {kind === "milestone" ? (
        <Answer question="Progress" detail={<ProgressBar counts={counts} />}>
          <span className={headline}>{progressOf(counts)}</span>
        </Answer>
      ) : (
        <Answer
          question="Milestone"
          detail={
            milestone && (
              <Link href={planLink("graph", { milestone })} className="link">
                See its graph
              </Link>
            )
          }
        >
          {milestone ? (
            <Link href={recordLink(milestone, "milestone")} className={`link truncate font-mono ${headline}`}>
              {milestone}
            </Link>
          ) : (
            <span className={`${headline} text-muted`}>None</span>
          )}
        </Answer>
      )}
    </AnswerCard>
  );
}
