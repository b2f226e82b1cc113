import { useInfiniteQuery } from "@tanstack/react-query";
import { Download, Signature } from "lucide-react";
import { Link } from "wouter";
import { type Attestation, attestationsKey, attestationsQuery } from "../api/attestations";
import { apiUrl } from "../api/base";
import { api } from "../api/client";
import { formatCount } from "../lib/format";
import { executionLink } from "../lib/links";
import { useWithdrawal, useWrite } from "../lib/useWrite";
import { useRefusal } from "../session/roles";
import { Button, buttonClass } from "../ui/Button";
import { RequestError } from "../ui/Callout";
import { Panel } from "../ui/Layout";
import { More } from "../ui/More";
import { RelativeTime } from "../ui/Time";

interface Props {
  commit: string;
  gate?: string;
  /** Whether the commit passes that gate now. */
  verified?: boolean;
}

/** A commit's attestations. If it has none, the panel shows only to those who may ask for one. */
export function Attestations({ commit, gate, verified }: Props) {
  const list = useInfiniteQuery(attestationsQuery(commit));
  const attest = useWrite(() => api.POST("/attestations", { body: { rev: commit, gate } }), {
    changes: [attestationsKey],
  });
  useWithdrawal(attest, [commit, gate]);
  const mayAttest = !useRefusal("operator", "Attesting") && verified;
  if (!list.data) return <RequestError error={list.error} />;

  const items = list.data.pages.flatMap((page) => page.items);
  if (items.length === 0 && !mayAttest && !attest.error) return null;

  const button = mayAttest && (
    <span className="ml-auto">
      <Button once disabled={attest.isPending} onClick={() => attest.mutate()}>
        <Signature aria-hidden />
        {gate ? `Attest for ${gate}` : "Attest"}
      </Button>
    </span>
  );
  return (
    <Panel title="Attestations" flush tools={button}>
      {attest.error && (
        <div className="border-b p-3">
          <RequestError error={attest.error} />
        </div>
      )}
      {items.length > 0 ? (
        <ul className="divide-y">
          {items.map((each) => (
            <Row key={each.id} attestation={each} />
          ))}
        </ul>
      ) : (
        <p className="p-3 text-muted">
          None yet. An attestation is a signed file that shows this commit passed, even after the policy
          changes.
        </p>
      )}
      <More of={list}>Older attestations</More>
    </Panel>
  );
}

function Row({ attestation }: { attestation: Attestation }) {
  const { id, gate, issued_at, requested_by, key_id, checks, artifacts, setbacks } = attestation;
  const contents = [formatCount(checks, "check"), formatCount(artifacts, "artifact")];
  if (setbacks > 0) contents.push(formatCount(setbacks, "failed or retracted run"));

  return (
    <li className="flex items-center gap-3 px-3 py-2">
      <div className="min-w-0 grow wrap-anywhere">
        <p>
          <Link href={executionLink(id)} className="link font-medium">
            {gate ? `Gate ${gate}` : "No gate"}
          </Link>{" "}
          <span className="text-muted">· {contents.join(", ")}</span>
        </p>
        <p className="text-xs text-muted">
          Signed <RelativeTime at={issued_at} /> for {requested_by}, with the key{" "}
          <span className="font-mono" title={key_id}>
            {key_id.slice(0, 12)}
          </span>
        </p>
      </div>
      <a href={apiUrl(`attestations/${encodeURIComponent(id)}/envelope`)} download className={buttonClass()}>
        <Download aria-hidden />
        Download
      </a>
    </li>
  );
}
