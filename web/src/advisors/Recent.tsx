import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { executionsQuery } from "../api/queries";
import { consultCapability } from "../lib/commandLine";
import { consultationLink, executionsLink } from "../lib/links";
import { RequestError } from "../ui/Callout";
import { Panel } from "../ui/Layout";
import { Label } from "../ui/State";
import { RelativeTime } from "../ui/Time";
import { questionOf } from "./consultation";
import { outcomeOf } from "./Outcome";

export function Recent() {
  const { data, error } = useQuery(executionsQuery({ capability: consultCapability, limit: 10 }));
  if (!data?.items.length) return <RequestError error={error} />;
  const all = (
    <Link href={executionsLink({ capability: consultCapability })} className="link ml-auto">
      See all
    </Link>
  );
  return (
    <Panel title="Recent consultations" tools={all} flush>
      <ul className="divide-y">
        {data.items.map((execution) => (
          <li key={execution.id}>
            <Link
              href={consultationLink(execution.id)}
              className="flex flex-wrap items-center justify-between gap-x-4 px-3 py-2 hover:bg-canvas"
            >
              <span className="min-w-0 basis-full truncate font-medium sm:flex-1">
                {questionOf(execution).question}
              </span>
              <Label {...outcomeOf(execution)} />
              <span className="w-16 text-right text-muted">
                <RelativeTime at={execution.created_at} />
              </span>
            </Link>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
