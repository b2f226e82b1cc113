import { useInfiniteQuery } from "@tanstack/react-query";
import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import { apiUrl } from "../api/base";
import { api } from "../api/client";
import { damageQuery, ledgerKey } from "../api/queries";
import type { Damage } from "../api/types";
import { formatCount } from "../lib/format";
import { useWrite } from "../lib/useWrite";
import { useRefusal } from "../session/roles";
import { Button } from "../ui/Button";
import { RequestError } from "../ui/Callout";
import { Loading } from "../ui/Layout";
import { Refusal } from "../ui/Refusal";
import { toneBox } from "../ui/tone";

/** Tells of the damaged lines that nobody has acknowledged. */
export function DamageNotice({ count }: { count: number }) {
  const [listed, setListed] = useState(false);
  const refusal = useRefusal("operator", "Acknowledging");
  const acknowledge = useWrite(() => api.POST("/ledger/acknowledge"), { changes: [ledgerKey] });

  return (
    <section
      aria-label="Damaged lines"
      className={`flex flex-col gap-2.5 rounded-lg border px-3 py-2.5 ${toneBox.warn}`}
    >
      <div className="flex flex-wrap items-center gap-2">
        <div className="flex grow basis-72 gap-2.5">
          <TriangleAlert role="img" aria-label="warning" className="mt-0.75 text-warn" />
          <div>
            <p>This history leaves out {formatCount(count, "damaged line")}.</p>
            <p className="text-muted">
              {refusal ? (
                <Refusal reason={refusal} />
              ) : (
                "Acknowledging quiets this notice and keeps the bytes."
              )}
            </p>
          </div>
        </div>
        <Button aria-expanded={listed} onClick={() => setListed(!listed)}>
          {listed ? "Hide the list" : "Show the list"}
        </Button>
        <Button
          once
          disabled={acknowledge.isPending || refusal !== undefined}
          onClick={() => acknowledge.mutate()}
        >
          Acknowledge
        </Button>
      </div>
      <RequestError error={acknowledge.error} />
      {listed && <DamageList />}
    </section>
  );
}

function DamageList() {
  const { data, error, isPending, hasNextPage, fetchNextPage } = useInfiniteQuery(damageQuery);
  if (isPending) return <Loading />;
  return (
    <>
      <RequestError error={error} />
      {data && (
        <ul className="max-h-80 divide-y overflow-y-auto rounded-md border bg-surface">
          {data.pages
            .flatMap(({ items }) => items)
            .map((damage) => (
              <DamagedLine key={damage.id} damage={damage} />
            ))}
        </ul>
      )}
      {hasNextPage && <Button onClick={() => void fetchNextPage()}>Show more</Button>}
    </>
  );
}

function DamagedLine({ damage: { id, source, line_number, reason, size } }: { damage: Damage }) {
  return (
    <li className="flex flex-wrap items-center gap-x-3 px-3 py-1.5 leading-6 wrap-anywhere">
      <code className="text-xs">
        {source}:{line_number}
      </code>
      <span className="grow">{reason}</span>
      <a href={apiUrl(`ledger/damaged/${id}`)} download={`damaged-${id}.bin`} className="link">
        Download {formatCount(size, "byte")}
      </a>
    </li>
  );
}
