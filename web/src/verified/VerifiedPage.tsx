import { useQuery } from "@tanstack/react-query";
import { ListChecks } from "lucide-react";
import { useSearch } from "wouter/use-browser-location";
import { faultOf } from "../api/client";
import { repositoryQuery } from "../api/queries";
import { Callout, RequestError } from "../ui/Callout";
import { CodeBlock } from "../ui/Copy";
import { Card, Empty, Loading, Page } from "../ui/Layout";
import { ExactOnly } from "./ExactOnly";
import { QuestionBar } from "./QuestionBar";
import { type Asked, useCheckoutVerdict, useVerdict } from "./verdict";
import { VerdictCard } from "./VerdictCard";
import { useVerify, VerifyButton } from "./Verify";

export default function VerifiedPage() {
  const query = new URLSearchParams(useSearch());
  const [rev, content, gate] = ["rev", "content", "gate"].map((name) => query.getAll(name).find(Boolean));
  const question = { rev, content, gate, command: query.getAll("command").filter(Boolean) };
  const named = Boolean(rev ?? content);

  const repository = useQuery(repositoryQuery);
  const served = named || repository.error ? undefined : repository.data;
  const ofServed = useCheckoutVerdict(served ?? {}, question);
  const ofNamed = useVerdict(question);
  const { verdict, error } = named ? ofNamed : ofServed;
  const verify = useVerify({ ...question, content: verdict?.content });

  return (
    <Page
      title="Verified"
      subtitle="Have the commands passed for this content?"
      actions={verdict && <VerifyButton question={question} verdict={verdict} verify={verify} />}
    >
      <QuestionBar question={question} verdict={verdict} error={error} />
      <RequestError error={verify.error} />
      {named ? (
        <Answer verdict={verdict} error={error} subject={rev} />
      ) : served && !served.content ? (
        <Callout severity="warning" suggestion={served.diagnostics[0]?.summary}>
          The served checkout’s content is unknown. Ask about a revision instead.
        </Callout>
      ) : (
        <Answer
          verdict={verdict}
          error={repository.error ?? error}
          subject={`The served checkout${served?.clean === false ? ", with its uncommitted changes" : ""}`}
        />
      )}
      {named && verdict && <ExactOnly verdict={verdict} />}
    </Page>
  );
}

function Answer({ verdict, error, subject }: Asked & { subject?: string }) {
  if (verdict) return <VerdictCard verdict={verdict} subject={subject} />;
  if (!error) return <Loading />;
  const { cause, gates } = faultOf(error);
  if (cause !== "nothing_to_check") return <RequestError error={error} />;
  return (
    <Card>
      <Empty icon={ListChecks} title="Say which commands must pass">
        <p>
          Name some{gates && " or choose a gate"} above, or list them for everyone in the server’s
          majordomus.yaml:
        </p>
        <CodeBlock text="verify: [lint, test]" what="the example" />
      </Empty>
    </Card>
  );
}
