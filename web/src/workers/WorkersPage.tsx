import { useQuery } from "@tanstack/react-query";
import { ListPlus, ServerOff } from "lucide-react";
import { queuesQuery } from "../api/queries";
import type { QueueList } from "../api/types";
import { useSteady } from "../lib/useSteady";
import { Callout, RequestError } from "../ui/Callout";
import { CodeBlock } from "../ui/Copy";
import { Card, Empty, Loading, Page } from "../ui/Layout";
import { QueuePanel } from "./QueuePanel";

export default function WorkersPage() {
  const { data, error } = useSteady(useQuery(queuesQuery));
  return (
    <Page title="Workers" subtitle="The machines that run the commands of each queue.">
      <RequestError error={error} />
      {data ? <Queues list={data} /> : !error && <Loading />}
    </Page>
  );
}

function Queues({ list: { temporal, items } }: { list: QueueList }) {
  return (
    <>
      {!temporal && <NoTemporal />}
      {temporal?.problem && (
        <Callout
          severity="error"
          suggestion="Queued executions wait for it, and local runs go on. Only busy workers are listed."
        >
          Temporal at {temporal.address} cannot be used: {temporal.problem}
        </Callout>
      )}
      {temporal && items.length === 0 && <NoQueue />}
      {items.map((queue) => (
        <QueuePanel key={queue.name} queue={queue} polled={temporal !== undefined && !temporal.problem} />
      ))}
      {temporal && !temporal.problem && (
        <p className="px-3 text-xs/5 wrap-anywhere text-muted">
          Through Temporal at <code>{temporal.address}</code>, in the namespace{" "}
          <code>{temporal.namespace}</code>. A worker that has died is listed for about a minute more.
        </p>
      )}
    </>
  );
}

function NoTemporal() {
  return (
    <Card>
      <Empty icon={ServerOff} title="This server has no Temporal">
        <p>Temporal hands commands to workers on other machines. Start the server with its address:</p>
        <CodeBlock text="majordomus serve --temporal HOST:PORT" what="the command" />
      </Empty>
    </Card>
  );
}

function NoQueue() {
  return (
    <Card>
      <Empty icon={ListPlus} title="No command has a queue">
        <p>Give one a queue in majordomus.yaml, and it runs on that queue’s workers:</p>
        <CodeBlock text={"commands:\n  soak:\n    run: make soak\n    queue: big"} what="the example" />
      </Empty>
    </Card>
  );
}
