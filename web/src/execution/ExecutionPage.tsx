import { useQuery } from "@tanstack/react-query";
import { MessagesSquare } from "lucide-react";
import { Link } from "wouter";
import { isObject } from "../api/json";
import { executionQuery } from "../api/queries";
import { type Execution, isFinal, type Verified } from "../api/types";
import { consultCapability, verifyCapability } from "../lib/commandLine";
import { formatActor } from "../lib/format";
import { consultationLink, executionLink } from "../lib/links";
import { LogPanel } from "../log/LogPanel";
import { PrunedLog } from "../log/PrunedLog";
import { Badge } from "../ui/Badge";
import { buttonClass } from "../ui/Button";
import { Callout, Diagnostics, FaultCallout, RequestError } from "../ui/Callout";
import { CopyButton } from "../ui/Copy";
import { Loading, Page } from "../ui/Layout";
import { lookOfState } from "../ui/State";
import { RelativeTime } from "../ui/Time";
import { VerdictCard } from "../verified/VerdictCard";
import { ApprovalPanel } from "./Approval";
import { CancelButton, useCancel } from "./Cancel";
import { ChangedPaths } from "./ChangedPaths";
import { Children } from "./Children";
import { Details } from "./Details";
import { untoldDiagnostics } from "./diagnostics";
import { Input } from "./Input";
import { Origin } from "./Origin";
import { Proof, UndeclaredReads } from "./Proof";
import { Reproduce } from "./Reproduce";
import { SkillBranch, workOf } from "./SkillBranch";
import { Steps } from "./Steps";
import { Summary } from "./Summary";
import { Tests } from "./Tests";
import { ValuePanel } from "./ValuePanel";
import { WhatRan } from "./WhatRan";
import { Why } from "./Why";

export default function ExecutionPage({ id }: { id: string }) {
  const { data: execution, error } = useQuery(executionQuery(id));
  if (execution) return <ExecutionView execution={execution} refreshError={error} />;
  if (!error) return <Loading />;
  return (
    <Page title="Execution">
      <RequestError error={error} />
      <Link href="/executions" className="link self-start">
        See all executions
      </Link>
    </Page>
  );
}

function ExecutionView({ execution, refreshError }: { execution: Execution; refreshError: unknown }) {
  const { id, title, state, actor, created_at, repository, steps } = execution;
  const { source, host, variant, forwarded, replaces, log_pruned } = execution;
  const elsewhere = source !== "server" || execution.revision !== undefined;
  const cancel = useCancel(execution);
  const work = workOf(execution);
  const verifies = execution.capability === verifyCapability;
  const verdict = verifies && isObject(execution.output) ? (execution.output as Verified) : undefined;
  // Once a verify has reached its checks, its error only repeats what the verdict shows.
  const explained = verdict?.commands.some(({ ran, verified }) => ran !== undefined && !verified);
  // Only an ended run of a check says whether it counts.
  const ranCheck = execution.counts !== undefined && execution.started_at !== undefined;
  const checkFailed = verdict?.commands.some(({ ran, state }) => ran && state === "failed");

  const subtitle = (
    <>
      <span>
        {formatActor(actor)} via {actor.kind}
        {source === "reported" && `, ${forwarded ? "forwarded" : "reported"}${host ? ` from ${host}` : ""}`}
        {source === "worker" && host && `, on ${host}`}, <RelativeTime at={created_at} />
      </span>
      {variant && <Badge title="Variant">{variant}</Badge>}
      <CopyButton text={id} what="the execution’s id">
        {id}
      </CopyButton>
    </>
  );
  const actions = (
    <div className="flex items-center gap-2 empty:hidden">
      {execution.capability === consultCapability && (
        <Link href={consultationLink(id)} className={buttonClass()}>
          <MessagesSquare aria-hidden />
          See the answers
        </Link>
      )}
      <CancelButton execution={execution} cancel={cancel} />
    </div>
  );

  return (
    <Page
      title={title}
      tabTitle={`${lookOfState(execution).word}: ${title}`}
      subtitle={subtitle}
      actions={actions}
    >
      <RequestError error={cancel.error ?? refreshError} />
      <Summary execution={execution} />
      <ApprovalPanel execution={execution} />
      {execution.error && state === "failed" && !explained && !execution.approval?.rejected && (
        <FaultCallout fault={execution.error} />
      )}
      {state === "failed" && (ranCheck || checkFailed) && <Why id={id} />}
      {replaces && (
        <Callout severity="info">
          This report came late, and replaces the lost execution{" "}
          <Link href={executionLink(replaces)} className="link font-mono text-xs underline">
            {replaces}
          </Link>
          .
        </Callout>
      )}
      <Diagnostics diagnostics={untoldDiagnostics(execution)} />
      <div className="grid grid-cols-1 items-start gap-4 xl:grid-cols-3">
        <div className="flex flex-col gap-4 xl:col-span-2">
          {work && <SkillBranch work={work} />}
          {verdict && <VerdictCard verdict={verdict} subject="When this execution ended" />}
          {verifies && <Children parent={id} />}
          <Tests execution={execution} />
          <UndeclaredReads execution={execution} />
          {repository?.changed_paths?.length ? <ChangedPaths paths={repository.changed_paths} /> : null}
          {log_pruned ? <PrunedLog /> : <LogPanel id={id} finished={isFinal(state)} />}
          {!verifies && <Children parent={id} />}
          <Reproduce execution={execution} />
        </div>
        <div className="flex flex-col gap-4">
          <Proof execution={execution} />
          {elsewhere && <Origin execution={execution} />}
          {steps.length > 0 && <Steps steps={steps} />}
          <WhatRan execution={execution} />
          <Input execution={execution} />
          {!verdict && <ValuePanel title="Output" value={execution.output} />}
          {!elsewhere && <Origin execution={execution} />}
          <Details execution={execution} />
        </div>
      </div>
    </Page>
  );
}
