import { Link } from "wouter";
import type { PlanOverview, PlanValidation } from "../api/types";
import { formatCount } from "../lib/format";
import { planLink, recordLink } from "../lib/links";
import { Answer, headline } from "../ui/Answer";
import { Card, Panel } from "../ui/Layout";
import { Label } from "../ui/State";
import { lookOfValidation, tallyOf } from "./Findings";
import { NoIssues } from "./NoIssues";
import { ProgressBar, progressOf } from "./Progress";
import { RecordList } from "./RecordList";

/** How far is it, what is next, and do its files hold? */
export function Milestones({
  overview,
  validation,
}: {
  overview: PlanOverview;
  validation?: PlanValidation;
}) {
  const { milestones, counts, next, active_milestone } = overview;
  const issues = Object.values(counts).some(Boolean);
  if (milestones.length === 0 && !issues) return <NoIssues milestones={false} />;
  return (
    <>
      <Card>
        <div className="grid grid-cols-1 max-lg:divide-y lg:grid-cols-3 lg:divide-x">
          <Answer question="Progress" detail={<ProgressBar counts={counts} />}>
            <span className={headline}>{progressOf(counts)}</span>
          </Answer>
          {next ? (
            <Answer
              question="Next"
              detail={
                <span title={next.title} className="truncate">
                  {next.title}
                </span>
              }
            >
              <Link href={recordLink(next.id)} className={`link truncate font-mono ${headline}`}>
                {next.id}
              </Link>
            </Answer>
          ) : (
            <Answer
              question="Next"
              detail={
                counts.BLOCKED ? (
                  <Link href={planLink("board", { status: "BLOCKED" })} className="link">
                    See {formatCount(counts.BLOCKED, "blocked issue")}
                  </Link>
                ) : undefined
              }
            >
              <span className={`${headline} text-muted`}>No issue is ready</span>
            </Answer>
          )}
          <Answer question="Files" detail={validation && tallyOf(validation)}>
            {validation && (
              <span className={`flex ${headline}`}>
                <Label {...lookOfValidation(validation)} />
              </span>
            )}
          </Answer>
        </div>
      </Card>
      {milestones.length > 0 && (
        <Panel title="Milestones" flush>
          <RecordList name="Milestones" records={milestones} current={active_milestone} />
        </Panel>
      )}
      {!issues && <NoIssues milestones />}
    </>
  );
}
