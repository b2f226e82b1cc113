import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { faultOf } from "../api/client";
import { repositoryQuery } from "../api/queries";
import { verifiedLink } from "../lib/links";
import { Answer, headline, NoAnswer } from "../ui/Answer";
import { CommitLink } from "../ui/Git";
import { Label } from "../ui/State";
import { isNothingToCheck, lookOf, useVerdict } from "../verified/verdict";

const question = "HEAD";

/** Whether the served commit is verified. The header’s badge is about the files as they stand. */
export function HeadVerdict() {
  const repository = useQuery(repositoryQuery);
  const { commit, clean, diagnostics } = repository.data ?? {};
  const { verdict, error } = useVerdict({ rev: commit });

  if (isNothingToCheck(error)) {
    const how = (
      <Link href="/verified" className="link">
        Say which commands must pass
      </Link>
    );
    return <NoAnswer question={question} word="Nothing to verify" detail={how} />;
  }
  const failure = error ?? repository.error;
  if (failure) return <NoAnswer question={question} word="Unknown" detail={faultOf(failure).message} />;
  if (repository.data && !commit)
    return <NoAnswer question={question} word="No commit" detail={diagnostics?.[0]?.summary} />;
  if (!verdict || !commit) return <NoAnswer question={question} word="Checking…" />;

  const names = verdict.commands.filter((each) => each.verified === verdict.verified).map(({ name }) => name);
  const detail = `${verdict.verified ? "Passed" : "Not passed"}: ${names.join(", ")}.${clean === false ? " Uncommitted changes are left out." : ""}`;
  return (
    <Answer question={question} detail={detail}>
      <Link href={verifiedLink({ rev: commit })} className={`flex hover:underline ${headline}`}>
        <Label {...lookOf(verdict.commands)} />
      </Link>
      <CommitLink commit={commit} />
    </Answer>
  );
}
