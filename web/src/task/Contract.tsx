import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { executionQuery } from "../api/queries";
import type { Contract as Judged, Judgement, TaskDetail, Verification } from "../api/types";
import { formatDuration } from "../lib/format";
import { executionLink } from "../lib/links";
import { RequestError } from "../ui/Callout";
import { Loading, Panel } from "../ui/Layout";
import { Prose } from "../ui/Prose";
import { Label } from "../ui/State";
import { RelativeTime } from "../ui/Time";
import { lookOfRule, type Rule, rulesOf } from "./rules";
import type { Fulfilment } from "./useFulfilment";

export function Contract({
  task: { state, judged },
  fulfilment,
}: {
  task: TaskDetail;
  fulfilment: Fulfilment;
}) {
  const { rules, outcome, verify, error } = fulfilment;
  const refused = judged?.refused && <Refused judged={judged} />;
  if (state !== "active" && !rules?.length && !verify && !refused) return null;

  const when = outcome && (
    <span className="text-xs text-muted">
      {state === "active" ? `if it were finished as ${outcome} now` : `as judged for ${outcome}`}
    </span>
  );
  return (
    <Panel title="Contract" tools={when} flush>
      <div className="divide-y">
        {refused}
        {error ? (
          <div className="p-3">
            <RequestError error={error} />
          </div>
        ) : rules ? (
          <ul aria-label="Rules" className="divide-y empty:hidden">
            {rules.map((rule) => (
              <Row
                key={rule.rule}
                rule={rule}
                verify={verify}
                repeats={rules.find(({ remedy }) => remedy === rule.remedy) !== rule}
              />
            ))}
          </ul>
        ) : (
          state === "active" && (
            <div className="min-h-80">
              <Loading />
            </div>
          )
        )}
        {verify && <Cited verify={verify} />}
      </div>
    </Panel>
  );
}

/** Rules that are unknown for one cause share a remedy, which is said once. */
function Row({ rule, verify, repeats }: { rule: Rule; verify?: Verification; repeats: boolean }) {
  return (
    <li className="grid grid-cols-[5.5rem_minmax(0,1fr)] items-start gap-x-3 px-3 py-2 wrap-anywhere lg:grid-cols-[5.5rem_10rem_minmax(0,1fr)]">
      <Label {...lookOfRule(rule, verify)} />
      <code className="text-xs/5">{rule.rule}</code>
      {rule.reason && (
        <div className="max-lg:col-span-2">
          <p>
            <Prose text={rule.reason} />
          </p>
          {rule.remedy && !repeats && (
            <p className="text-muted">
              <Prose text={rule.remedy} />
            </p>
          )}
        </div>
      )}
    </li>
  );
}

const footClass = "bg-canvas px-3 py-2 wrap-anywhere text-muted";

function Cited({ verify }: { verify: Verification }) {
  const { command, exit, seconds, execution_id } = verify;
  return (
    <p className={footClass}>
      The verifying run, <code className="text-xs text-ink">{command}</code>, exited with {exit}
      {seconds > 0 && ` after ${formatDuration(seconds * 1000)}`}.{" "}
      {verify.carried && (
        <>
          Carried from other content with the same inputs:{" "}
          <code className="text-xs text-ink">{verify.carried.join(", ")}</code>.{" "}
        </>
      )}
      {execution_id && (
        <Link href={executionLink(execution_id)} className="link underline">
          Open the run
        </Link>
      )}
    </p>
  );
}

function Refused({ judged }: { judged: Judgement }) {
  const { outcome, at, execution_id } = judged;
  const unmet = rulesOf(judged).filter(isUnmet);
  return (
    <div className={footClass}>
      <p>
        A finish as {outcome} was refused <RelativeTime at={at} />
        {unmet.length > 0 && (
          <>
            {" "}
            by <code className="text-xs text-ink">{unmet.map(({ rule }) => rule).join(", ")}</code>
          </>
        )}
        .{" "}
        {execution_id && (
          <Link href={executionLink(execution_id)} className="link underline">
            See why
          </Link>
        )}
      </p>
      {execution_id && <Reasons execution={execution_id} />}
    </div>
  );
}

/** The reasons recorded with a refused finish. A check made now would lack that finish's note and cited run. */
function Reasons({ execution }: { execution: string }) {
  const { data } = useQuery(executionQuery(execution));
  const unmet = (data?.output as Judged | undefined)?.rules.filter(isUnmet) ?? [];
  return (
    <ul aria-label="Why it was refused" className="mt-1 empty:hidden">
      {unmet.map(({ rule, reason }) => (
        <li key={rule}>
          <code className="text-xs text-ink">{rule}</code>: <Prose text={reason} />
        </li>
      ))}
    </ul>
  );
}

function isUnmet({ result }: Rule): boolean {
  return result !== "pass" && result !== "skipped";
}
