import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { isObject, plainText } from "../api/json";
import { capabilitiesQuery } from "../api/queries";
import type { Approval, Execution } from "../api/types";
import { formatActor } from "../lib/format";
import { executionLink, verifiedLink } from "../lib/links";
import { Badge } from "../ui/Badge";
import { RequestError } from "../ui/Callout";
import { CommitLink } from "../ui/Git";
import { Fact, Facts, Panel } from "../ui/Layout";
import { Label } from "../ui/State";
import { RelativeTime, TimeAhead } from "../ui/Time";
import { lookOf, summaryOf, useVerdict } from "../verified/verdict";
import { DecisionForm, useDecision } from "./Decision";

interface Props {
  execution: Execution;
}

/** The requests that wait, oldest first, so that a new one moves no button. */
export function AwaitingApproval({ executions }: { executions: Execution[] }) {
  const decision = useDecision();
  return (
    <>
      {/* Outside the list, since a refused decision may end the request and remove its row. */}
      <RequestError error={decision.error} />
      {executions.length > 0 && (
        <Panel title="Awaiting approval" flush>
          <ul className="divide-y">
            {[...executions].reverse().map((execution) => (
              <li key={execution.id} className="flex flex-col items-start gap-2 p-3">
                <Link href={executionLink(execution.id)} className="link font-medium wrap-anywhere">
                  {execution.title}
                </Link>
                <Request execution={execution} />
                <DecisionForm execution={execution} decision={decision} />
              </li>
            ))}
          </ul>
        </Panel>
      )}
    </>
  );
}

/** On an execution's page: the request while it waits, and then who decided. */
export function ApprovalPanel({ execution }: Props) {
  const { awaiting, approval } = execution;
  const decision = useDecision();
  const ruling = approval?.approved ?? approval?.rejected;
  if (!awaiting && !ruling) return null;
  return (
    <Panel title="Approval">
      {ruling ? (
        <p className="wrap-anywhere whitespace-pre-wrap">
          {approval?.approved ? "Approved" : "Rejected"} by {ruling.by}, <RelativeTime at={ruling.at} />
          {ruling.why && `: ${ruling.why}`}
        </p>
      ) : (
        <>
          <Request execution={execution} />
          <DecisionForm execution={execution} decision={decision} />
        </>
      )}
      <RequestError error={decision.error} />
    </Panel>
  );
}

export function ApprovalBadge({ execution: { awaiting, approval } }: Props) {
  if (awaiting) return <Badge tone="warn">needs approval</Badge>;
  const ruling = approval?.approved ?? approval?.rejected;
  if (!ruling) return null;
  return (
    <span className="truncate text-xs text-muted">
      {approval?.approved ? "approved" : "rejected"} by {ruling.by}
    </span>
  );
}

function Request({ execution: { actor, capability, input, approval, created_at } }: Props) {
  if (!approval) return null;
  const parameters = isObject(input) ? Object.entries(input) : [];
  return (
    <Facts>
      <Fact name="Asked by">
        {formatActor(actor)}, <RelativeTime at={created_at} />
      </Fact>
      <Fact name="Input">
        {parameters.length > 0 &&
          parameters.map(([name, value]) => (
            <code key={name} className="block text-xs/6 whitespace-pre-wrap">
              {name}={plainText(value)}
            </code>
          ))}
      </Fact>
      <Fact name="Runs on">
        <span className="flex flex-wrap items-center gap-x-3">
          {approval.commit && <CommitLink commit={approval.commit} />}
          {!approval.clean && <Badge tone="warn">with uncommitted changes</Badge>}
          <Verdict capability={capability} approval={approval} />
        </span>
      </Fact>
      <Fact name="Expires">
        <TimeAhead at={approval.expires_at} />
      </Fact>
    </Facts>
  );
}

/** The verdict on what would run, under the gate that the command requires. */
function Verdict({
  capability,
  approval: { clean, commit, content },
}: {
  capability: string;
  approval: Approval;
}) {
  const command = useQuery(capabilitiesQuery).data?.items.find(({ id }) => id === capability);
  const gate = command?.requires;
  const question = { gate, ...(clean && commit ? { rev: commit } : { content }) };
  const { verdict } = useVerdict(command ? question : {});
  if (!verdict) return null;
  return (
    <Link
      href={verifiedLink(question)}
      title={summaryOf(verdict)}
      className="flex min-h-6 items-center gap-1.5"
    >
      <Label {...lookOf(verdict)} />
      {gate && <span className="text-muted">under {gate}</span>}
    </Link>
  );
}
