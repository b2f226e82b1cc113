import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { executionsQuery } from "../api/queries";
import { executionsLink } from "../lib/links";
import { Panel } from "../ui/Layout";
import { ExecutionTable } from "./ExecutionTable";

/** The executions that this one started, if any. */
export function Children({ parent }: { parent: string }) {
  const { data } = useQuery(executionsQuery({ parent, limit: 10 }));
  if (!data?.items.length) return null;

  const more = data.next_cursor && (
    <Link href={executionsLink({ parent })} className="link ml-auto">
      See all
    </Link>
  );
  return (
    <Panel title="Started by this execution" tools={more} flush>
      <ExecutionTable executions={data.items} />
    </Panel>
  );
}
