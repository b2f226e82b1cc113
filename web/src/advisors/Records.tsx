import { useInfiniteQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { reasoningQuery } from "../api/queries";
import type { Reasoning } from "../api/types";
import { formatActor } from "../lib/format";
import { consultationLink, taskLink } from "../lib/links";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { FaultCallout, RequestError } from "../ui/Callout";
import { CopyButton } from "../ui/Copy";
import { CommitLink } from "../ui/Git";
import { Loading, Panel } from "../ui/Layout";
import { Points } from "../ui/Points";
import { RelativeTime } from "../ui/Time";

interface Props {
  consultation?: string;
  task?: string;
  /** The text for an empty list. Without it, an empty panel is hidden. */
  empty?: string;
}

export function Records({ consultation, task, empty }: Props) {
  const { data, error, isPending, hasNextPage, isFetchingNextPage, fetchNextPage } = useInfiniteQuery(
    reasoningQuery(consultation, task),
  );
  const records = data?.pages.flatMap(({ items }) => items);
  if (!empty && !records?.length) return <RequestError error={error} />;
  return (
    <Panel title="Reasoning records">
      <RequestError error={error} />
      {isPending && <Loading />}
      {data?.pages[0]?.problems.map((problem, index) => (
        <FaultCallout key={index} fault={problem} />
      ))}
      {records?.length === 0 && <p className="text-muted">{empty}</p>}
      {records?.map((record) => (
        <Record key={record.id} record={record} shownOn={consultation} />
      ))}
      {hasNextPage && (
        <Button disabled={isFetchingNextPage} onClick={() => void fetchNextPage()}>
          Show older records
        </Button>
      )}
    </Panel>
  );
}

function Record({ record, shownOn }: { record: Reasoning; shownOn?: string }) {
  const {
    kind,
    subject,
    statement,
    rationale,
    evidence,
    task_id,
    consultations,
    actor,
    commit,
    created_at,
    path,
  } = record;
  return (
    <article className="flex flex-col gap-1 wrap-anywhere not-first-of-type:border-t not-first-of-type:pt-3">
      <div className="flex items-start justify-between gap-3">
        <h3 className="font-medium">{subject}</h3>
        <Badge>{kind}</Badge>
      </div>
      <p className="whitespace-pre-wrap">{statement}</p>
      {rationale && <p className="whitespace-pre-wrap text-muted">{rationale}</p>}
      <Points title="Evidence" items={evidence} />
      <div className="flex flex-wrap items-center gap-x-3 text-xs/6 text-muted">
        <span>
          {formatActor(actor)}, <RelativeTime at={created_at} />
        </span>
        {commit && <CommitLink commit={commit} />}
        {task_id && (
          <Link href={taskLink(task_id)} className="link">
            {task_id}
          </Link>
        )}
        {consultations
          ?.filter((id) => id !== shownOn)
          .map((id) => (
            <Link key={id} href={consultationLink(id)} className="link">
              Consultation {consultations.length > 1 && consultations.indexOf(id) + 1}
            </Link>
          ))}
        {path && (
          <CopyButton text={path} what="the record’s path">
            {path}
          </CopyButton>
        )}
      </div>
    </article>
  );
}
