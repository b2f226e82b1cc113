import { Circle } from "lucide-react";
import { Link } from "wouter";
import type { Queue, Worker } from "../api/types";
import { shellQuote } from "../lib/commandLine";
import { executionLink, executionsLink, runLink } from "../lib/links";
import { CodeBlock } from "../ui/Copy";
import { Panel } from "../ui/Layout";
import { Label, states } from "../ui/State";
import { RelativeTime } from "../ui/Time";

interface Props {
  queue: Queue;
  /** Temporal answered, so the list of workers is complete. */
  polled: boolean;
}

export function QueuePanel({ queue: { name, commands, queued, workers }, polled }: Props) {
  const tools = (
    <>
      {commands.length > 0 && <span className="-mr-1 text-muted">runs</span>}
      {commands.map((command) => (
        <Link
          key={command}
          href={runLink(`command.${command}`)}
          title={`Run ${command}`}
          className="link font-mono text-xs/6"
        >
          {command}
        </Link>
      ))}
      {queued > 0 ? (
        <Link href={executionsLink({ state: "queued" })} className="link ml-auto leading-6">
          {queued.toLocaleString("en")} queued
        </Link>
      ) : (
        <span className="ml-auto text-muted">None queued</span>
      )}
    </>
  );
  return (
    <Panel title={name} tools={tools} flush={workers.length > 0}>
      {workers.length > 0 ? (
        <ul aria-label={`Workers of ${name}`} className="divide-y">
          {workers.map((worker) => (
            <WorkerRow key={worker.id} worker={worker} />
          ))}
        </ul>
      ) : polled ? (
        <>
          <p className="text-muted">No worker polls this queue. Start one in a clone of its own:</p>
          <CodeBlock text={`majordomus worker --queue ${shellQuote(name)}`} what="the command" />
        </>
      ) : (
        <p className="text-muted">Without Temporal, its workers are unknown.</p>
      )}
    </Panel>
  );
}

function WorkerRow({ worker: { id, host, polled_at, running } }: { worker: Worker }) {
  return (
    <li className="grid grid-cols-[6rem_minmax(0,1fr)] gap-x-3 px-3 py-2 leading-6">
      <span className="flex h-6">
        <Label {...(running.length > 0 ? states.running : { word: "Idle", icon: Circle, tone: "neutral" })} />
      </span>
      <div className="flex flex-wrap items-baseline gap-x-3 wrap-anywhere">
        <span className="font-medium">{host}</span>
        <code className="mr-auto text-xs text-muted">{id}</code>
        {polled_at && (
          <span className="text-muted">
            Polled <RelativeTime at={polled_at} />
          </span>
        )}
      </div>
      <div className="col-start-2 flex flex-wrap gap-x-4">
        {running.map((execution) => (
          <Link key={execution} href={executionLink(execution)} className="link font-mono text-xs/6">
            {execution}
          </Link>
        ))}
      </div>
    </li>
  );
}
