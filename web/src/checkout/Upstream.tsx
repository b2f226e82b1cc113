import { RefreshCw } from "lucide-react";
import { Link } from "wouter";
import { api } from "../api/client";
import { repositoryQuery } from "../api/queries";
import type { RepositoryStatus } from "../api/types";
import { executionLink, executionsLink } from "../lib/links";
import { useWithdrawal, useWrite } from "../lib/useWrite";
import { useRefusal } from "../session/roles";
import { Button } from "../ui/Button";
import { FaultCallout, RequestError } from "../ui/Callout";
import { Panel } from "../ui/Layout";
import { Refusal } from "../ui/Refusal";
import { StateLabel } from "../ui/State";
import { driftOf } from "./drift";

export function Upstream({ repository }: { repository: RepositoryStatus }) {
  const { upstream, sync_problem } = repository;
  const refusal = useRefusal("operator", "Syncing");
  const sync = useWrite(() => api.POST("/repository/sync"), { changes: [repositoryQuery.queryKey] });
  useWithdrawal(sync, [upstream, driftOf(repository), sync_problem?.message]);

  const pastSyncs = (
    <Link href={executionsLink({ capability: "repository.sync" })} className="link ml-auto">
      Past syncs
    </Link>
  );
  return (
    <Panel title="Upstream" tools={pastSyncs}>
      {upstream ? (
        <div>
          <p className="text-base/8 font-medium">{driftOf(repository) || "Up to date"}</p>
          <p className="wrap-anywhere text-muted">
            Against <code className="text-xs text-ink">{upstream}</code>, as of the last fetch.
          </p>
        </div>
      ) : (
        <div>
          <p className="text-base/8 font-medium">None</p>
          <p className="text-muted">
            There is nothing to sync with. Check out a branch there, and give it an upstream with{" "}
            <code className="text-xs whitespace-nowrap text-ink">git branch --set-upstream-to</code>.
          </p>
        </div>
      )}
      {sync_problem && <FaultCallout fault={sync_problem} />}
      <RequestError error={sync.error} />
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
        <Button
          once
          variant="primary"
          disabled={sync.isPending || !upstream || refusal !== undefined}
          onClick={() => sync.mutate()}
        >
          <RefreshCw aria-hidden className={sync.isPending ? "motion-safe:animate-spin" : ""} />
          Sync
        </Button>
        <Refusal reason={refusal} />
        <span role="status" className="flex items-center gap-3">
          {sync.data && !sync_problem && (
            <>
              <StateLabel {...sync.data} />
              <Link href={executionLink(sync.data.id)} className="link">
                See the execution
              </Link>
            </>
          )}
        </span>
      </div>
    </Panel>
  );
}
