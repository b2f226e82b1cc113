import { useInfiniteQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import { proofsQuery } from "../api/plan";
import type { PlanOffer } from "../api/types";
import { shortId } from "../lib/format";
import { withdraw } from "../lib/useWrite";
import { useRefusal } from "../session/roles";
import { Button } from "../ui/Button";
import { Callout, RequestError } from "../ui/Callout";
import { Loading } from "../ui/Layout";
import { More } from "../ui/More";
import { Refusal } from "../ui/Refusal";
import { textIn } from "../ui/TextField";
import { usePlanWrite } from "./usePlanWrite";

interface Props {
  id: string;
  /** The required evidence tokens that are not proven yet. */
  tokens: string[];
}

/** Records a passing run as evidence. The runs are fetched once it is opened. */
export function RecordRun(props: Props) {
  const refusal = useRefusal("operator", "Recording evidence");
  const [open, setOpen] = useState(false);
  if (refusal) return <Refusal reason={refusal} />;
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="link leading-6">Record a run that has passed</summary>
      {open && <Offers {...props} />}
    </details>
  );
}

function Offers({ id, tokens }: Props) {
  const list = useInfiniteQuery(proofsQuery(id));
  if (!list.data) return list.error ? <RequestError error={list.error} /> : <Loading />;

  const offers = list.data.pages
    .flatMap(({ items }) => items)
    .map((offer) => ({ ...offer, covers: offer.covers.filter((token) => tokens.includes(token)) }))
    .filter(({ covers }) => covers.length > 0);
  return (
    <div className="mt-1 flex flex-col gap-2">
      <Form id={id} offers={offers} />
      {offers.length === 0 && (
        <p className="text-muted">
          {list.hasNextPage ? "None of the newest runs" : "No run"} could serve as proof. One that can is
          offered here as soon as it has passed.
        </p>
      )}
      <More of={list}>Offer older runs too</More>
    </div>
  );
}

function nameOf({ command, commit, clean, actor, finished_at }: PlanOffer): string {
  const on = commit ? ` on ${shortId(commit)}${clean ? "" : " (dirty)"}` : "";
  const when = finished_at ? `, ${new Date(finished_at).toLocaleString()}` : "";
  return `${command}${on}, by ${actor}${when}`;
}

function Form({ id, offers }: { id: string; offers: PlanOffer[] }) {
  const [chosen, setChosen] = useState<string>();
  const record = usePlanWrite((body: { covers: string[]; execution: string }) =>
    api.POST("/plan/issues/{id}/evidence", { params: { path: { id } }, body }),
  );
  const offer = offers.find(({ execution_id }) => execution_id === chosen) ?? offers[0];
  if (!offer) return <RequestError error={record.error} />;
  return (
    <form
      onInput={() => withdraw(record)}
      onSubmit={(event) => {
        event.preventDefault();
        const token = textIn(new FormData(event.currentTarget), "token");
        const covers = token ? [token] : offer.covers;
        if (!record.isPending) record.mutate({ covers, execution: offer.execution_id });
      }}
      className="flex flex-col gap-2"
    >
      <div className="flex flex-wrap items-end gap-2">
        <label className="min-w-0 grow-2 basis-64 font-medium">
          Run
          <select
            value={offer.execution_id}
            onChange={({ target }) => setChosen(target.value)}
            className="control mt-1 font-normal"
          >
            {offers.map((each) => (
              <option key={each.execution_id} value={each.execution_id}>
                {nameOf(each)}
              </option>
            ))}
          </select>
        </label>
        <label className="min-w-0 grow basis-32 font-medium">
          Covers
          <select name="token" className="control mt-1 font-normal">
            {offer.covers.map((token) => (
              <option key={token} value={token}>
                {token}
              </option>
            ))}
            {offer.covers.length > 1 && <option value="">All {offer.covers.length} of these</option>}
          </select>
        </label>
        <Button type="submit" disabled={record.isPending}>
          Record
        </Button>
      </div>
      {offer.warning && <Callout severity="warning">{offer.warning}</Callout>}
      <RequestError error={record.error} />
    </form>
  );
}
