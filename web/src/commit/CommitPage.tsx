import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { useSearch } from "wouter/use-browser-location";
import { faultOf } from "../api/client";
import { type CommitDetail, type CommitGate, commitQuery } from "../api/commits";
import { MovedHere } from "../execution/MovedHere";
import { shortId } from "../lib/format";
import { commitLink, verifiedLink } from "../lib/links";
import { useSteady } from "../lib/useSteady";
import { Callout, Diagnostics, RequestError } from "../ui/Callout";
import { CopyButton } from "../ui/Copy";
import { CommitLink } from "../ui/Git";
import { Loading, Page } from "../ui/Layout";
import { RelativeTime } from "../ui/Time";
import { VerdictCard } from "../verified/VerdictCard";
import { useVerify, VerifyButton } from "../verified/Verify";
import { Attestations } from "./Attestations";
import { GateVerdicts } from "./GateVerdicts";
import { ContentRuns, StartedRuns } from "./Runs";
import { UnderWay } from "./UnderWay";

export default function CommitPage({ id }: { id: string }) {
  const { data, error } = useSteady(useQuery(commitQuery(id)));
  // A verdict that could not be renewed is withheld.
  if (data && !error) return <Known commit={data} />;

  const missing = faultOf(error).code === "not_found";
  return (
    <Page title={`Commit ${/^[\da-f]+$/.test(id) ? shortId(id) : id}`}>
      {missing ? <Missing id={id} /> : error ? <RequestError error={error} /> : <Loading />}
    </Page>
  );
}

function Known({ commit }: { commit: CommitDetail }) {
  const { id, subject, content, diagnostics } = commit;
  const named = new URLSearchParams(useSearch()).getAll("gate").find(Boolean);
  const hasGates = commit.gates.some(({ gate }) => gate);
  // Hide the "No gate" entry if majordomus.yaml lists checks only under gates.
  const gates = commit.gates.filter(({ gate, answer }) => !hasGates || Boolean(gate ?? answer));
  const chosen = named ? gates.find(({ gate }) => gate === named) : gates[0];
  const question = { rev: id, gate: chosen?.gate };
  const verify = useVerify(question);
  const verdict = chosen?.answer && { ...chosen.answer, diagnostics };

  return (
    <Page
      title={subject || `Commit ${shortId(id)}`}
      tabTitle={`${shortId(id)} ${subject}`}
      subtitle={<Byline commit={commit} />}
      actions={verdict && <VerifyButton question={question} verdict={verdict} verify={verify} />}
    >
      <RequestError error={verify.error} />
      {hasGates && <GateVerdicts commit={id} gates={gates} chosen={chosen} />}
      {chosen && <UnderWay gate={chosen} />}
      {verdict ? (
        <VerdictCard verdict={{ ...verdict, commit: undefined }} />
      ) : (
        <>
          <NoVerdict commit={id} named={named} chosen={chosen} />
          <Diagnostics diagnostics={diagnostics} />
        </>
      )}
      <Attestations commit={id} gate={chosen?.gate} verified={verdict?.verified} />
      {content && <ContentRuns commit={id} content={content} />}
      <MovedHere commit={id} />
    </Page>
  );
}

function Byline({ commit: { id, author, time, parents } }: { commit: CommitDetail }) {
  return (
    <>
      <CopyButton text={id} what="the commit">
        {shortId(id)}
      </CopyButton>
      <span className="wrap-anywhere">
        {author}, <RelativeTime at={time} />
      </span>
      {parents.length > 0 && (
        <span className="flex flex-wrap items-center gap-x-1.5">
          {parents.length > 1 ? "Parents" : "Parent"}
          {parents.map((parent) => (
            <CommitLink key={parent} commit={parent} />
          ))}
        </span>
      )}
    </>
  );
}

function NoVerdict({ commit, named, chosen }: { commit: string; named?: string; chosen?: CommitGate }) {
  if (!chosen) {
    return (
      <Callout severity="warning">
        The server’s majordomus.yaml has no gate “{named}”.{" "}
        <Link href={commitLink(commit)} className="link underline">
          See this commit without it
        </Link>
      </Callout>
    );
  }
  return (
    <Callout severity="info">
      It has no verdict: {chosen.verdict.reason}.{" "}
      <Link href={verifiedLink({ rev: commit, gate: chosen.gate })} className="link underline">
        See what to do
      </Link>
    </Callout>
  );
}

function Missing({ id }: { id: string }) {
  return (
    <>
      <Callout
        severity="info"
        suggestion="Push it, and run `majordomus sync`. This page then fills in by itself."
      >
        The server does not have this commit, so it has no verdict.
      </Callout>
      {/^([\da-f]{40}|[\da-f]{64})$/.test(id) && <Attestations commit={id} />}
      <StartedRuns commit={id} />
      <MovedHere commit={id} />
    </>
  );
}
