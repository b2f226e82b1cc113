import type { QueryClient, QueryKey } from "@tanstack/react-query";
import { attestationsKey } from "../api/attestations";
import { commitsKey, nothingToCheckQuery } from "../api/commits";
import { deliveriesKey } from "../api/deliveries";
import { whyKey } from "../api/execution";
import { planKey } from "../api/plan";
import {
  advisorsQuery,
  capabilitiesQuery,
  contractKey,
  executionKey,
  executionListsKey,
  executionQuery,
  ledgerKey,
  queuesQuery,
  reasoningKey,
  repositoryQuery,
  schedulesQuery,
  verifiedKey,
} from "../api/queries";
import { testResultsKey } from "../api/tests";
import { isFinal } from "../api/types";
import { coalescer } from "./coalesce";
import { onNotice } from "./connection";

/** Reads again whatever a notice says has changed. */
export function keepFresh(client: QueryClient): void {
  // Each spaces out the refetches of one query by this many milliseconds.
  const soon = coalescer(250);
  const paced = coalescer(750); // for the commit grid, which is costly but watched live
  const sparingly = coalescer(2000); // for what makes the server run git

  function refresh(queryKey: QueryKey, schedule = soon) {
    if (!client.getQueryCache().find({ queryKey, exact: false })) return;
    schedule(JSON.stringify(queryKey), async () => {
      // An answer on its way may be older than the notice: let it land, then ask again.
      await client.refetchQueries({ queryKey, fetchStatus: "fetching" }, { cancelRefetch: false });
      await client.invalidateQueries({ queryKey });
    });
  }

  onNotice(({ topic, execution_id, state, deliveries }) => {
    switch (topic) {
      case "execution":
        refresh(executionListsKey);
        refresh(commitsKey, paced);
        refresh(ledgerKey); // only executions write to the ledger
        refresh(advisorsQuery.queryKey);
        refresh(reasoningKey);
        refresh(queuesQuery.queryKey);
        if (execution_id) refresh(executionQuery(execution_id).queryKey);
        if (state && isFinal(state)) {
          refresh(repositoryQuery.queryKey, sparingly);
          refresh(contractKey, sparingly);
          refresh(verifiedKey);
          refresh(attestationsKey);
          refresh(testResultsKey, sparingly);
          refresh(executionKey); // a ruling changes other runs than its own
          refresh(whyKey, sparingly);
          refresh(planKey);
        }
        break;
      case "repository":
        refresh(deliveriesKey);
        if (deliveries) break;
        refresh(commitsKey, paced);
        refresh(repositoryQuery.queryKey);
        refresh(contractKey, sparingly);
        refresh(planKey);
        break;
      case "capabilities":
        refresh(capabilitiesQuery.queryKey);
        refresh(schedulesQuery.queryKey);
        refresh(deliveriesKey);
        refresh(queuesQuery.queryKey);
        // majordomus.yaml is part of the content, and says what must pass and whose runs count.
        refresh(repositoryQuery.queryKey);
        refresh(nothingToCheckQuery.queryKey);
        refresh(verifiedKey);
        refresh(commitsKey, paced);
        refresh(executionKey);
        refresh(executionListsKey);
        refresh(planKey);
        refresh(contractKey, sparingly);
        refresh(advisorsQuery.queryKey);
        break;
      case "reset":
        // One by one, so that a slow git holds up nothing else.
        for (const query of client.getQueryCache().getAll()) refresh(query.queryKey);
        break;
      case "log": // an open log follows its own notices
        break;
    }
  });
}
