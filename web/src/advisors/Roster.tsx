import { Link } from "wouter";
import type { Advisor } from "../api/types";
import { formatCount } from "../lib/format";
import { consultationLink } from "../lib/links";
import { Badge } from "../ui/Badge";
import { Panel } from "../ui/Layout";
import { Label } from "../ui/State";
import { RelativeTime } from "../ui/Time";
import { statuses } from "./looks";

export function Roster({ advisors }: { advisors: Advisor[] }) {
  return (
    <Panel title="Declared advisors" flush>
      <ul className="divide-y">
        {advisors.map((advisor) => (
          <Member key={advisor.name} advisor={advisor} />
        ))}
      </ul>
    </Panel>
  );
}

function Member({ advisor }: { advisor: Advisor }) {
  const { name, adapter, model, installed, program, max_calls_per_day, calls_today, last_call } = advisor;
  const left = Math.max(0, max_calls_per_day - calls_today);
  return (
    <li className="flex flex-col gap-1 px-3 py-2.5 wrap-anywhere">
      <div className="flex items-center gap-2">
        <h3 className="font-medium">{name}</h3>
        <span className="flex-1 text-xs text-muted">{model ? `${adapter} · ${model}` : adapter}</span>
        <Badge tone={installed ? "good" : "warn"} title={program}>
          {installed ? "installed" : "not installed"}
        </Badge>
      </div>
      <div className="flex flex-wrap items-center justify-between gap-x-3 text-muted">
        {last_call ? (
          <Link
            href={consultationLink(last_call.execution_id)}
            title="The last call"
            className="flex min-h-6 items-center gap-2 hover:text-ink"
          >
            <Label {...statuses[last_call.status]} />
            <RelativeTime at={last_call.at} />
          </Link>
        ) : (
          <span>Never asked</span>
        )}
        <span className={left === 0 ? "text-warn" : undefined}>
          {left} of {formatCount(max_calls_per_day, "call")} left today
        </span>
      </div>
      {last_call?.diagnostic && <p className="font-mono text-xs/5 text-muted">{last_call.diagnostic}</p>}
      {!installed && !last_call?.diagnostic && (
        <p className="text-muted">
          The server cannot find <code className="text-xs text-ink">{program}</code>.
        </p>
      )}
    </li>
  );
}
