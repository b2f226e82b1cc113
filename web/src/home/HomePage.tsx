import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { repositoryQuery } from "../api/queries";
import { FailingDeliveries } from "../deliveries/FailingDeliveries";
import { AwaitingApproval } from "../execution/Approval";
import { ExecutionTable } from "../execution/ExecutionTable";
import { NoExecutions } from "../execution/NoExecutions";
import { executionsLink } from "../lib/links";
import { NextIssue } from "../plan/NextIssue";
import { RunButton } from "../run/RunButton";
import { Questions } from "../task/Questions";
import { AnswerCard } from "../ui/Answer";
import { RequestError } from "../ui/Callout";
import { Card, Loading, Page, Panel } from "../ui/Layout";
import { More } from "../ui/More";
import { useVerify } from "../verified/Verify";
import { HeadDiagnostics, HeadVerdict, VerifyHead } from "./HeadVerdict";
import { LastFailure } from "./LastFailure";
import { LatestCommits } from "./LatestCommits";
import { useOverview } from "./useOverview";
import { WorkTreeNote } from "./WorkTreeNote";

/** What a teammate needs first. */
export default function HomePage() {
  const overview = useOverview();
  const { data: repository } = useQuery(repositoryQuery);
  const verify = useVerify({ rev: repository?.commit });
  const actions = (
    <div className="flex gap-2 empty:hidden">
      <VerifyHead verify={verify} />
      <RunButton />
    </div>
  );
  return (
    <Page title="Home" actions={actions}>
      <RequestError error={verify.error ?? overview.error} />
      {/* Nothing shows until every part has loaded, so that none pushes another down. */}
      {overview.loading ? (
        <Loading />
      ) : (
        <>
          <AnswerCard>
            <HeadVerdict />
            <LastFailure failures={overview.failures} />
            <NextIssue question="Next issue" overview={overview.plan} />
          </AnswerCard>
          <AwaitingApproval executions={overview.awaiting} />
          <FailingDeliveries targets={overview.targets} />
          <WorkTreeNote />
          <HeadDiagnostics />
          {overview.commits && <LatestCommits grid={overview.commits} />}
          <Lists overview={overview} />
        </>
      )}
    </Page>
  );
}

function Lists({
  overview: { unfinished, ended, questions, tasks },
}: {
  overview: ReturnType<typeof useOverview>;
}) {
  const open = questions.data?.pages.flatMap(({ items }) => items);
  const neverRan = unfinished?.items.length === 0 && ended?.length === 0;
  return (
    <>
      {neverRan && (
        <Card>
          <NoExecutions />
        </Card>
      )}
      {unfinished && !neverRan && (
        <Panel
          title="Running"
          flush
          tools={unfinished.cut.map((state) => (
            <Link key={state} href={executionsLink({ state })} className="link first-of-type:ml-auto">
              See all {state}
            </Link>
          ))}
        >
          {unfinished.items.length > 0 ? (
            <ExecutionTable executions={unfinished.items} />
          ) : (
            <p className="p-3 text-muted">Nothing is running or queued.</p>
          )}
        </Panel>
      )}
      {open && (
        <Questions
          title="Open questions"
          questions={open}
          tasks={tasks}
          none="No question waits for an answer."
        >
          <More of={questions}>Show older questions</More>
        </Questions>
      )}
      {ended && ended.length > 0 && (
        <Panel
          title="Ended lately"
          flush
          tools={
            <Link href="/executions" className="link ml-auto">
              See all
            </Link>
          }
        >
          <ExecutionTable executions={ended} />
        </Panel>
      )}
    </>
  );
}
