import { Link } from "wouter";
import type { Task } from "../api/types";
import { tasksLink } from "../lib/links";
import { Fact, Facts, Panel } from "../ui/Layout";
import { Paths } from "../ui/Paths";
import { RelativeTime } from "../ui/Time";

export function Details({ task }: { task: Task }) {
  const { owner, profile, scope, host, checkout, started_at, ended_at } = task;
  return (
    <Panel title="Details">
      <Facts>
        <Fact name="Owner">
          {owner && (
            <Link href={tasksLink({ owner })} className="link">
              {owner}
            </Link>
          )}
        </Fact>
        <Fact name="Profile">{profile}</Fact>
        <Fact name="Scope">{scope.length > 0 && <Paths paths={scope} />}</Fact>
        <Fact name="Host">
          {host && (
            <Link href={tasksLink({ host })} className="link">
              {host}
            </Link>
          )}
        </Fact>
        <Fact name="Checkout">
          {checkout ? (
            <code className="text-xs">{checkout}</code>
          ) : (
            <span className="text-muted">None: it was imported</span>
          )}
        </Fact>
        <Fact name="Started">
          <RelativeTime at={started_at} />
        </Fact>
        <Fact name="Ended">{ended_at && <RelativeTime at={ended_at} />}</Fact>
      </Facts>
    </Panel>
  );
}
