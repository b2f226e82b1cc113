import { useQuery } from "@tanstack/react-query";
import { FileCode, SearchX } from "lucide-react";
import { capabilitiesQuery } from "../api/queries";
import type { CapabilityList } from "../api/types";
import { isCommand, shortName } from "../lib/commandLine";
import { FaultCallout, RequestError } from "../ui/Callout";
import { CodeBlock } from "../ui/Copy";
import { Card, Empty, Loading, Page } from "../ui/Layout";
import { CapabilityPicker } from "./CapabilityPicker";
import { RunForm } from "./RunForm";

export default function RunPage({ id }: { id?: string }) {
  const { data, error, isPending } = useQuery(capabilitiesQuery);
  return (
    <Page title="Run" tabTitle={id ? `Run ${shortName(id)}` : "Run"}>
      <RequestError error={error} />
      {isPending && <Loading />}
      {data?.problems.map((problem, index) => (
        <FaultCallout key={index} fault={problem} />
      ))}
      {data && <Chooser list={data} id={id} />}
    </Page>
  );
}

function Chooser({ list: { items, problems }, id }: { list: CapabilityList; id?: string }) {
  const chosen = items.find((each) =>
    id ? each.id === id || shortName(each.id) === id : isCommand(each.id),
  );
  return (
    <div className="grid grid-cols-1 items-start gap-6 lg:grid-cols-[18rem_minmax(0,48rem)]">
      <CapabilityPicker capabilities={items} selected={chosen?.id} />
      <div className={`flex flex-col gap-4 ${id || !chosen ? "max-lg:order-first" : ""}`}>
        {chosen ? (
          <RunForm key={chosen.id} capability={chosen} />
        ) : (
          <Card>
            <NoForm id={id} broken={problems.length > 0} />
          </Card>
        )}
      </div>
    </div>
  );
}

function NoForm({ id, broken }: { id?: string; broken: boolean }) {
  if (broken) {
    return (
      <Empty icon={FileCode} title="The commands cannot be read">
        <p>Mend the problem above and save the file. They come back without a restart.</p>
      </Empty>
    );
  }
  if (id) {
    return (
      <Empty icon={SearchX} title={`There is no ${id}`}>
        <p>It may have been renamed or removed. Choose another from the list.</p>
      </Empty>
    );
  }
  return (
    <Empty icon={FileCode} title="No commands yet">
      <p>Commands are declared in majordomus.yaml. This writes that file from what the repository has:</p>
      <CodeBlock text="majordomus init" what="the command" />
    </Empty>
  );
}
