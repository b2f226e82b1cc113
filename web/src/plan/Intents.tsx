import { useInfiniteQuery } from "@tanstack/react-query";
import { Target } from "lucide-react";
import { Link } from "wouter";
import { intentsQuery } from "../api/plan";
import type { Intent } from "../api/types";
import { executionLink } from "../lib/links";
import { RequestError } from "../ui/Callout";
import { CopyButton } from "../ui/Copy";
import { Card, Empty, Loading } from "../ui/Layout";
import { More } from "../ui/More";
import { Points } from "../ui/Points";
import { IntentForm } from "./IntentForm";
import { RecordList } from "./RecordList";
import { Stamp } from "./Stamp";

export function Intents() {
  const list = useInfiniteQuery(intentsQuery);
  const intents = list.data?.pages.flatMap(({ items }) => items);
  return (
    <div className="grid grid-cols-1 items-start gap-4 xl:grid-cols-3">
      <div className="flex flex-col gap-4 xl:col-span-2">
        <RequestError error={list.error} />
        {list.isPending && <Loading />}
        {intents && (
          <Card>
            {intents.length === 0 ? (
              <Empty icon={Target} title="No intents yet">
                <p>
                  An intent is something that should be true of the product. Propose one here, or with{" "}
                  <code className="text-xs text-ink">majordomus intent propose</code>.
                </p>
              </Empty>
            ) : (
              <ul aria-label="Intents" className="divide-y">
                {intents.map((intent) => (
                  <Item key={intent.path} intent={intent} />
                ))}
              </ul>
            )}
            <More of={list}>Show more intents</More>
          </Card>
        )}
      </div>
      <IntentForm />
    </div>
  );
}

function Item({ intent }: { intent: Intent }) {
  const { id, title, statement, invariants, milestones, created_at, path } = intent;
  const { criteria = [], guards = [], non_goals = [], governance = [] } = intent;
  const { execution_id, served_by = [] } = intent;
  const unknown = milestones.filter((named) => !served_by.some((each) => each.id === named));
  return (
    <li className="flex flex-col gap-1 px-3 pt-2.5 pb-1.5 wrap-anywhere">
      <h2 className="font-semibold">{title || id}</h2>
      {intent.cancelled && <p className="font-medium text-muted">Cancelled</p>}
      {intent.superseded_by && <p className="font-medium text-muted">Superseded by {intent.superseded_by}</p>}
      {statement !== title && <p className="whitespace-pre-wrap">{statement}</p>}
      <Points title="Invariants" items={invariants} />
      <Points title="Guards" items={guards.map((each) => withEvidence(each.invariant, each))} />
      <Points title="Satisfied when" items={criteria.map((each) => withEvidence(each.criterion, each))} />
      <Points title="Not goals" items={non_goals} />
      <Points title="Governed by" items={governance} />
      {served_by.length > 0 && (
        <div className="mt-1">
          <Card>
            <RecordList name={`Milestones of ${id}`} records={served_by} />
          </Card>
        </div>
      )}
      <Points title="Milestones that the plan lacks" items={unknown} />
      <div className="flex flex-wrap items-center gap-x-3 text-xs/6 text-muted">
        {created_at && (
          <span>
            Proposed <Stamp at={created_at} />
          </span>
        )}
        {execution_id && (
          <Link href={executionLink(execution_id)} className="link">
            Open the execution
          </Link>
        )}
        <CopyButton text={path} what="the path">
          {path}
        </CopyButton>
      </div>
    </li>
  );
}

function withEvidence(
  text: string,
  { evidence, ref, optional }: { evidence?: string; ref?: string; optional?: boolean },
) {
  const source = [evidence, ref].filter(Boolean).join(": ");
  const notes = [optional && "optional", source].filter(Boolean);
  return notes.length > 0 ? `${text} (${notes.join("; ")})` : text;
}
