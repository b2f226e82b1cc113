import type { PlanOverview, PlanValidation } from "../api/types";
import { Answer, AnswerCard, headline } from "../ui/Answer";
import { Panel } from "../ui/Layout";
import { Label } from "../ui/State";
import { lookOfValidation, tallyOf } from "./Findings";
import { NextIssue } from "./NextIssue";
import { NoIssues } from "./NoIssues";
import { hasIssues, ProgressBar, progressOf } from "./Progress";
import { RecordList } from "./RecordList";

/** The plan's overview: its progress, the next issue, and whether its files are valid. */
export function Milestones({
  overview,
  validation,
}: {
  overview: PlanOverview;
  validation?: PlanValidation;
}) {
  const { milestones, counts, active_milestone } = overview;
  const issues = hasIssues(counts);
  if (milestones.length === 0 && !issues) return <NoIssues milestones={false} />;
  return (
    <>
      <AnswerCard>
        <Answer question="Progress" detail={<ProgressBar counts={counts} />}>
          <span className={headline}>{progressOf(counts)}</span>
        </Answer>
        <NextIssue question="Next" overview={overview} />
        <Answer question="Files" detail={validation && tallyOf(validation)}>
          {validation && (
            <span className={`flex ${headline}`}>
              <Label {...lookOfValidation(validation)} />
            </span>
          )}
        </Answer>
      </AnswerCard>
      {milestones.length > 0 && (
        <Panel title="Milestones" flush>
          <RecordList name="Milestones" records={milestones} current={active_milestone} />
        </Panel>
      )}
      {!issues && <NoIssues milestones />}
    </>
  );
}
