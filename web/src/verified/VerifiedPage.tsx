import { useQuery } from "@tanstack/react-query";
import { ListChecks } from "lucide-react";
import { Link, useLocation } from "wouter";
import { useSearch } from "wouter/use-browser-location";
import { faultOf } from "../api/client";
import { repositoryQuery } from "../api/queries";
import type { VerifiedQuestion } from "../api/types";
import { verifiedLink } from "../lib/links";
import { buttonClass } from "../ui/Button";
import { Callout, RequestError } from "../ui/Callout";
import { CodeBlock } from "../ui/Copy";
import { TextFilter } from "../ui/Filter";
import { Card, Empty, Loading, Page } from "../ui/Layout";
import { useVerdict } from "./verdict";
import { VerdictCard } from "./VerdictCard";

export default function VerifiedPage() {
  const [, navigate] = useLocation();
  const query = new URLSearchParams(useSearch());
  const rev = query.getAll("rev").find(Boolean);
  const content = query.getAll("content").find(Boolean);
  const command = query.getAll("command").filter(Boolean);
  const ask = (question: VerifiedQuestion) => navigate(verifiedLink(question));

  return (
    <Page title="Verified" subtitle="Have the commands passed on exactly this content?">
      <div
        role="search"
        aria-label="Question"
        className="grid grid-cols-1 gap-2 lg:grid-cols-[1fr_1fr_1fr_4rem]"
      >
        <TextFilter
          label="Revision"
          placeholder="commit, branch or tag"
          value={rev ?? ""}
          onApply={(text) => ask({ rev: text, command })}
        />
        <TextFilter
          label="Content"
          placeholder="or a full content id"
          value={content ?? ""}
          onApply={(text) => ask({ content: text, command })}
        />
        <TextFilter
          label="Commands"
          placeholder="lint test@linux"
          value={command.join(" ")}
          onApply={(text) => ask({ rev, content, command: text.split(/,?\s+/) })}
        />
        {query.size > 0 && (
          <div className="flex items-center">
            <Link href="/verified" className={buttonClass("quiet")}>
              Clear
            </Link>
          </div>
        )}
      </div>
      {rev || content ? (
        <Answer question={{ rev, content, command }} subject={rev} />
      ) : (
        <ServedAnswer command={command} />
      )}
    </Page>
  );
}

function ServedAnswer({ command }: { command: string[] }) {
  const { data: repository, error } = useQuery(repositoryQuery);
  if (error) return <RequestError error={error} />;
  if (!repository) return <Loading />;
  const { content, clean, diagnostics } = repository;
  if (!content) {
    return (
      <Callout severity="warning" suggestion={diagnostics[0]?.summary}>
        The served checkout’s content is unknown. Ask about a revision instead.
      </Callout>
    );
  }
  const subject = `The served checkout${clean === false ? ", with its uncommitted changes" : ""}`;
  return <Answer question={{ content, command }} subject={subject} />;
}

function Answer({ question, subject }: { question: VerifiedQuestion; subject?: string }) {
  const { verdict, error } = useVerdict(question);
  if (verdict) return <VerdictCard verdict={verdict} subject={subject} />;
  if (!error) return <Loading />;
  if (faultOf(error).cause !== "nothing_to_check") return <RequestError error={error} />;
  return (
    <Card>
      <Empty icon={ListChecks} title="Say which commands must pass">
        <p>Name some above, or list them for everyone in the server’s majordomus.yaml:</p>
        <CodeBlock text="verify: [lint, test]" what="the example" />
      </Empty>
    </Card>
  );
}
