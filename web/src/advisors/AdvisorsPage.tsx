import { useQuery } from "@tanstack/react-query";
import { MessagesSquare } from "lucide-react";
import { advisorsQuery } from "../api/queries";
import { RequestError } from "../ui/Callout";
import { CodeBlock } from "../ui/Copy";
import { Card, Empty, Loading, Page } from "../ui/Layout";
import { AskForm } from "./AskForm";
import { Recent } from "./Recent";
import { Records } from "./Records";
import { Roster } from "./Roster";

const example = `advisors:
  codex: {adapter: codex-exec}
  gemini: {adapter: gemini-cli}`;

export default function AdvisorsPage() {
  const { data, error } = useQuery(advisorsQuery);
  if (!data) return <Page title="Advisors">{error ? <RequestError error={error} /> : <Loading />}</Page>;
  const advisors = data.items;
  const declared = advisors.length > 0;
  return (
    <Page title="Advisors">
      <RequestError error={error} />
      <div
        className={`grid grid-cols-1 items-start gap-4 ${declared ? "xl:grid-cols-3 xl:grid-rows-[auto_1fr]" : ""}`}
      >
        {declared ? (
          <>
            <div className="xl:col-span-2">
              <AskForm advisors={advisors} />
            </div>
            <div className="xl:row-span-2">
              <Roster advisors={advisors} />
            </div>
          </>
        ) : (
          <NoneYet />
        )}
        <div className={`flex flex-col gap-4 ${declared ? "xl:col-span-2" : ""}`}>
          <Recent />
          <Records empty="None yet. Record a conclusion from the answers to a question." />
        </div>
      </div>
    </Page>
  );
}

function NoneYet() {
  return (
    <Card>
      <Empty icon={MessagesSquare} title="No advisors yet">
        <p>
          An advisor is another model, asked through its own program. Add those that you have to
          majordomus.yaml:
        </p>
        <div className="w-full">
          <CodeBlock text={example} what="the lines" />
        </div>
      </Empty>
    </Card>
  );
}
