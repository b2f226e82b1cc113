import { Link } from "wouter";
import type { VerifiedCommand } from "../api/types";
import { formatCount } from "../lib/format";
import { executionLink } from "../lib/links";
import { Badge } from "../ui/Badge";
import { CommitLink } from "../ui/Git";
import { Paths } from "../ui/Paths";
import { Prose } from "../ui/Prose";
import { carried, Label, states } from "../ui/State";
import { RelativeTime } from "../ui/Time";
import { Accept } from "./Rulings";
import { isCarried, lookOfCommand } from "./verdict";

interface Props {
  command: VerifiedCommand;
}

export function CommandRow({ command }: Props) {
  const { name, reason, suggestion, variants, will_not_carry, undeclared_reads, nearest_pass } = command;
  const { redefined, accepted, definition_digest: digest, ran } = command;
  return (
    <li
      aria-label={name}
      className="grid grid-cols-1 gap-x-4 px-4 py-2.5 leading-6 sm:grid-cols-[7rem_minmax(0,1fr)]"
    >
      <span className="flex h-6">
        <Label {...lookOfCommand(command)} />
      </span>
      <div className="wrap-anywhere">
        <div className="flex flex-wrap items-center gap-x-2">
          <h2 className="font-mono font-medium">{name}</h2>
          <Notes command={command} />
        </div>
        {reason && (
          <p>
            <Prose text={reason} />
          </p>
        )}
        {suggestion && (
          <p className="text-muted">
            <Prose text={suggestion} />
          </p>
        )}
        {variants.map((seen) => (
          <VariantRow key={seen.execution_id} command={command} seen={seen} />
        ))}
        {nearest_pass && <NearestPass pass={nearest_pass} />}
        {will_not_carry && (
          <p className="text-warn">
            Its pass will not carry: <Prose text={will_not_carry} />.
          </p>
        )}
        {undeclared_reads && (
          <div className="flex flex-wrap gap-x-2">
            <span className="text-muted">Add to its inputs:</span>
            <Paths paths={undeclared_reads} />
          </div>
        )}
        {/* Only a stored answer has `ran`, and the definition may have been accepted since. */}
        {redefined && !accepted && digest && ran === undefined && (
          <Accept definition={{ command: name.split("@")[0], digest }} />
        )}
      </div>
    </li>
  );
}

function Notes({ command }: Props) {
  const { ran, flaky, redefined, accepted, watched } = command;
  return (
    <>
      {ran && <Badge title="This execution ran it">ran</Badge>}
      {flaky && <Flaky />}
      {redefined && (
        <Badge
          tone={accepted ? "neutral" : "warn"}
          title="This content defines it differently from both the served majordomus.yaml and its merge base"
        >
          {accepted ? "redefined, and accepted" : "redefined"}
        </Badge>
      )}
      {isCarried(command) && !watched && (
        <Badge tone="warn" title="It carries on the word of its inputs: nobody saw which files it opened">
          not watched
        </Badge>
      )}
    </>
  );
}

function VariantRow({ command, seen }: Props & { seen: VerifiedCommand["variants"][number] }) {
  const { name, variants, actor, finished_at } = command;
  const elsewhere = seen.basis === "inputs";
  const passed = elsewhere ? { ...carried, word: "Passed" } : { ...states.succeeded, word: "Passed" };
  return (
    <div className="flex flex-wrap items-center gap-x-3 text-xs/6">
      <span className="flex w-16">
        <Label {...(seen.passed ? passed : states.failed)} />
      </span>
      {seen.variant ? (
        <Badge>{seen.variant}</Badge>
      ) : (
        (variants.length > 1 || name.includes("@")) && <span className="text-muted">no variant</span>
      )}
      <Link href={executionLink(seen.execution_id)} className="link font-mono">
        {seen.execution_id}
      </Link>
      {seen.execution_id === command.execution_id && (
        <span className="text-muted">
          {actor && `by ${actor} `}
          {finished_at && <RelativeTime at={finished_at} />}
        </span>
      )}
      {elsewhere && <span className="text-muted">on other content with the same inputs</span>}
      {seen.flaky && variants.length > 1 && <Flaky />}
    </div>
  );
}

/** The command's last pass, with a folded list of the files that have changed since. */
function NearestPass({ pass }: { pass: NonNullable<VerifiedCommand["nearest_pass"]> }) {
  const { execution_id, commit, changed = [], changed_count = changed.length } = pass;
  const unnamed = changed_count - changed.length;
  return (
    <div className="text-xs/6 text-muted">
      <div className="flex flex-wrap items-center gap-x-3">
        Last pass
        <Link href={executionLink(execution_id)} className="link font-mono">
          {execution_id}
        </Link>
        {commit && <CommitLink commit={commit} />}
      </div>
      {changed.length > 1 && (
        <details>
          <summary className="w-fit cursor-pointer hover:text-ink">
            {formatCount(changed_count, "file")} changed since
          </summary>
          <Paths paths={changed} />
          {unnamed > 0 && `and ${unnamed.toLocaleString("en")} more`}
        </details>
      )}
    </div>
  );
}

function Flaky() {
  return (
    <Badge tone="warn" title="It has both passed and failed on this content">
      flaky
    </Badge>
  );
}
