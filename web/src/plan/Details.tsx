import { Link } from "wouter";
import type { PlanDetail } from "../api/types";
import { planLink, recordLink } from "../lib/links";
import { CopyButton } from "../ui/Copy";
import { Fact, Facts, Panel } from "../ui/Layout";
import { Stamp } from "./Stamp";

/** The times that a record's file holds, oldest first, if any. */
export function Timeline({ record: { timeline } }: { record: PlanDetail }) {
  if (timeline.length === 0) return null;
  return (
    <Panel title="Timeline">
      <ol className="leading-6">
        {timeline.map(({ at, what, covers }, index) => (
          <li key={index} className="flex justify-between gap-3 wrap-anywhere">
            <span className="first-letter:uppercase">
              {what}
              {covers && (
                <>
                  {" "}
                  for <code className="text-xs">{covers}</code>
                </>
              )}
            </span>
            <span className="max-w-1/2 shrink-0 text-muted">
              <Stamp at={at} />
            </span>
          </li>
        ))}
      </ol>
    </Panel>
  );
}

export function Details({ record }: { record: PlanDetail }) {
  const { owner, parallel_safe, serves, superseded_by, version, updated_at, path } = record;
  return (
    <Panel title="Record">
      <Facts>
        <Fact name="Owner">{owner}</Fact>
        <Fact name="In parallel">{parallel_safe === false && "Not safe"}</Fact>
        <Fact name="Serves">
          {serves?.length ? (
            <Link href={planLink("intents")} className="link font-mono text-xs">
              {serves.join(", ")}
            </Link>
          ) : null}
        </Fact>
        <Fact name="Superseded by">
          {superseded_by && (
            <Link href={recordLink(superseded_by, "milestone")} className="link font-mono text-xs">
              {superseded_by}
            </Link>
          )}
        </Fact>
        <Fact name="Version">{version}</Fact>
        <Fact name="Updated">{updated_at && <Stamp at={updated_at} />}</Fact>
      </Facts>
      <div className="-mt-2">
        <CopyButton text={path} what="the path">
          {path}
        </CopyButton>
      </div>
    </Panel>
  );
}
