import { Link } from "wouter";
import type { Execution, Ruling } from "../api/types";
import { formatCount, shortId } from "../lib/format";
import { executionLink } from "../lib/links";
import { CopyButton } from "../ui/Copy";
import { Fact, Facts, Panel } from "../ui/Layout";
import { Paths } from "../ui/Paths";
import { Prose } from "../ui/Prose";
import { RelativeTime } from "../ui/Time";
import { Accept } from "../verified/Rulings";
import { ranOwnDefinition } from "./definition";
import { diagnosticOf } from "./diagnostics";

interface Props {
  execution: Execution;
}

/** The facts that decide whether a run's result carries to other content. Hidden if the run has none. */
export function Proof({ execution }: Props) {
  const { id, fingerprint, watched, definition_digest, accepted } = execution;
  const ownDefinition = ranOwnDefinition(execution);
  if (!fingerprint && !ownDefinition && !accepted) return null;

  return (
    <Panel title="Proof">
      <Facts>
        <Fact name="Fingerprint">
          {fingerprint && (
            <CopyButton text={fingerprint} what="the fingerprint">
              {shortId(fingerprint)}
            </CopyButton>
          )}
        </Fact>
        <Fact name="Watched">{watched !== undefined && <Watched execution={execution} />}</Fact>
        <Fact name="Definition">
          {definition_digest && (
            <CopyButton text={definition_digest} what="the definition’s digest">
              {shortId(definition_digest)}
            </CopyButton>
          )}
        </Fact>
        <Fact name="Redefined">
          {ownDefinition && (
            <span className={accepted ? undefined : "text-warn"}>
              It did not run as the served majordomus.yaml defined it
            </span>
          )}
        </Fact>
        <Fact name="Accepted">{accepted && <RulingText ruling={accepted} />}</Fact>
      </Facts>
      {ownDefinition && !accepted && <Accept definition={{ id }} />}
    </Panel>
  );
}

function Watched({ execution }: Props) {
  if (!execution.watched) return diagnosticOf(execution, "not_watched")?.summary ?? "No";
  const count = undeclaredCount(execution);
  return `Yes, it opened ${count > 0 ? formatCount(count, "file") : "nothing"} outside its inputs`;
}

function undeclaredCount({ undeclared_reads = [], undeclared_count = undeclared_reads.length }: Execution) {
  return undeclared_count;
}

export function UndeclaredReads({ execution }: Props) {
  const { undeclared_reads: paths } = execution;
  if (!paths?.length) return null;
  const unnamed = undeclaredCount(execution) - paths.length;
  const remedy = diagnosticOf(execution, "undeclared_reads")?.suggestion ?? "Add them to its inputs.";

  return (
    <Panel title="Undeclared reads" tools={<CopyButton text={paths.join("\n")} what="the paths" />}>
      <p className="text-warn">
        It opened these files outside its inputs, so its result speaks only for this exact content.
      </p>
      <Paths paths={paths} />
      {unnamed > 0 && <p className="text-muted">And {formatCount(unnamed, "other file")}.</p>}
      <p className="wrap-anywhere text-muted">
        <Prose text={remedy} />
      </p>
    </Panel>
  );
}

/** Who ruled, when and why. */
export function RulingText({ ruling: { by, at, why, execution_id } }: { ruling: Ruling }) {
  return (
    <span>
      By {by},{" "}
      <Link href={executionLink(execution_id)} className="link underline">
        <RelativeTime at={at} />
      </Link>
      {why && `: ${why}`}
    </span>
  );
}
