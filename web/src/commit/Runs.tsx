import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { executionsQuery } from "../api/queries";
import { ExecutionTable } from "../execution/ExecutionTable";
import { executionsLink } from "../lib/links";
import { RequestError } from "../ui/Callout";
import { Panel } from "../ui/Layout";

/** The runs on this commit's content under any commit id, so that a squash or a rebase loses none. */
export function ContentRuns({ commit, content }: { commit: string; content: string }) {
  const { data, error } = useQuery(executionsQuery({ content }));
  if (!data) return <RequestError error={error} />;

  const started = (
    <Link
      href={executionsLink({ commit })}
      title="With uncommitted changes or without"
      className="link sm:ml-auto"
    >
      Runs that started on this commit
    </Link>
  );
  return (
    <Panel title="Runs on this content" flush tools={started}>
      {data.items.length > 0 ? (
        <ExecutionTable executions={data.items} />
      ) : (
        <p className="p-3 text-muted">
          Nothing has run on exactly these files. Run <code>majordomus verify</code> in a checkout of this
          commit.
        </p>
      )}
      {data.next_cursor && <Older href={executionsLink({ content, cursor: data.next_cursor })} />}
    </Panel>
  );
}

/** What clones have reported of a commit that they have not pushed. With none, it is left out. */
export function StartedRuns({ commit }: { commit: string }) {
  const { data } = useQuery(executionsQuery({ commit }));
  if (!data?.items.length) return null;
  return (
    <Panel title="Runs that started on this commit" flush>
      <ExecutionTable executions={data.items} />
      {data.next_cursor && <Older href={executionsLink({ commit, cursor: data.next_cursor })} />}
    </Panel>
  );
}

function Older({ href }: { href: string }) {
  return (
    <div className="border-t p-2.5 text-center">
      <Link href={href} className="link">
        Older runs
      </Link>
    </div>
  );
}
