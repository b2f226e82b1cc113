import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { faultOf } from "../api/client";
import { repositoryQuery } from "../api/queries";
import { verifiedLink } from "../lib/links";
import { Answer, headline, NoAnswer } from "../ui/Answer";
import { Diagnostics } from "../ui/Callout";
import { CommitLink } from "../ui/Git";
import { Label } from "../ui/State";
import { lookOf, summaryOf, useVerdict } from "../verified/verdict";
import { type useVerify, VerifyButton } from "../verified/Verify";

const question = "HEAD";

/** Whether the served commit is verified. The header’s badge is about the files as they stand. */
export function HeadVerdict() {
  const repository = useQuery(repositoryQuery);
  const { commit, clean, diagnostics } = repository.data ?? {};
  const { verdict, error } = useVerdict({ rev: commit });

  const { cause } = faultOf(error);
  if (cause === "nothing_to_check") {
    const how = (
      <Link href="/verified" className="link">
        Say which commands must pass
      </Link>
    );
    return <NoAnswer question={question} word="Nothing to verify" detail={how} />;
  }
  if (cause === "no_judge") {
    const why = (
      <Link href="/verified" className="link">
        See what is wrong with majordomus.yaml
      </Link>
    );
    return <NoAnswer question={question} word="Cannot be judged" detail={why} />;
  }
  const failure = error ?? repository.error;
  if (failure) return <NoAnswer question={question} word="Unknown" detail={faultOf(failure).message} />;
  if (repository.data && !commit)
    return <NoAnswer question={question} word="No commit" detail={diagnostics?.[0]?.summary} />;
  if (!verdict || !commit) return <NoAnswer question={question} word="Checking…" />;

  const detail = `${summaryOf(verdict)}${clean === false ? " Uncommitted changes are left out." : ""}`;
  return (
    <Answer question={question} detail={detail}>
      <Link href={verifiedLink({ rev: commit })} className={`flex hover:underline ${headline}`}>
        <Label {...lookOf(verdict)} />
      </Link>
      {verdict.commit && <CommitLink commit={verdict.commit} />}
    </Answer>
  );
}

export function VerifyHead({ verify }: { verify: ReturnType<typeof useVerify> }) {
  const { data: repository } = useQuery(repositoryQuery);
  const head = { rev: repository?.commit };
  const { verdict } = useVerdict(head);
  return verdict && <VerifyButton question={head} verdict={verdict} verify={verify} />;
}

/** What the server adds to that answer, such as that the served branch is behind. */
export function HeadDiagnostics() {
  const { data: repository } = useQuery(repositoryQuery);
  const { verdict } = useVerdict({ rev: repository?.commit });
  return verdict && <Diagnostics diagnostics={verdict.diagnostics} />;
}
