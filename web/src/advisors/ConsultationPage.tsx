import { useQuery } from "@tanstack/react-query";
import { Link, Redirect } from "wouter";
import { executionQuery } from "../api/queries";
import type { Execution } from "../api/types";
import { CancelButton, useCancel } from "../execution/Cancel";
import { consultCapability } from "../lib/commandLine";
import { formatActor } from "../lib/format";
import { executionLink } from "../lib/links";
import { Diagnostics, FaultCallout, RequestError } from "../ui/Callout";
import { CommitLink } from "../ui/Git";
import { Loading, Page, Panel } from "../ui/Layout";
import { Points } from "../ui/Points";
import { RelativeTime } from "../ui/Time";
import { Answers } from "./Answers";
import { ConclusionForm } from "./ConclusionForm";
import { consultationsOf, questionOf } from "./consultation";
import { Outcome, outcomeOf } from "./Outcome";
import { Records } from "./Records";

export default function ConsultationPage({ id }: { id: string }) {
  const { data: execution, error } = useQuery(executionQuery(id));
  if (execution?.capability === consultCapability)
    return <ConsultationView execution={execution} refreshError={error} />;
  if (execution) return <Redirect to={executionLink(id)} replace />;
  if (!error) return <Loading />;
  return (
    <Page title="Consultation">
      <RequestError error={error} />
      <Link href="/advisors" className="link self-start">
        See the advisors
      </Link>
    </Page>
  );
}

function ConsultationView({ execution, refreshError }: { execution: Execution; refreshError: unknown }) {
  const { id, state, actor, created_at, repository, error } = execution;
  const { question, hypothesis, facts, assumptions } = questionOf(execution);
  const cancel = useCancel(execution);
  const consultations = consultationsOf(execution);
  const title = headline(question);
  const askedMoreThanTitle = [title !== question, hypothesis, facts?.length, assumptions?.length].some(
    Boolean,
  );

  const subtitle = (
    <>
      <span>
        {formatActor(actor)} asked <RelativeTime at={created_at} />
      </span>
      {repository?.commit && <CommitLink commit={repository.commit} />}
      <Link href={executionLink(id)} className="link">
        See the execution
      </Link>
    </>
  );
  return (
    <Page
      title={title}
      tabTitle={`${outcomeOf(execution).word}: ${title}`}
      subtitle={subtitle}
      actions={<CancelButton execution={execution} cancel={cancel} />}
    >
      <RequestError error={cancel.error ?? refreshError} />
      <Outcome execution={execution} />
      {error && state === "failed" && (consultations.length === 0 || error.code === "interrupted") && (
        <FaultCallout fault={error} />
      )}
      <Diagnostics diagnostics={execution.diagnostics.filter(({ severity }) => severity !== "info")} />
      <Answers execution={execution} />
      {askedMoreThanTitle && (
        <Panel title="What was asked">
          <p className="wrap-anywhere whitespace-pre-wrap">{question}</p>
          <Points title="Hypothesis" items={hypothesis ? [hypothesis] : []} />
          <Points title="Facts" items={facts} />
          <Points title="Assumptions" items={assumptions} />
        </Panel>
      )}
      {consultations.some(({ answer }) => answer) && (
        <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-2">
          <ConclusionForm consultation={id} subject={title} />
          <Records consultation={id} empty="Nothing rests on this consultation yet." />
        </div>
      )}
    </Page>
  );
}

function headline(question: string): string {
  const letters = Array.from(question.trim().split("\n", 1)[0] ?? "");
  return letters.length > 160 ? `${letters.slice(0, 159).join("")}…` : letters.join("");
}
