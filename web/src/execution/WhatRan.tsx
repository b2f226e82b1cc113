import type { Execution } from "../api/types";
import { formatCount, shortId } from "../lib/format";
import { Badge } from "../ui/Badge";
import { CopyButton } from "../ui/Copy";
import { Fact, Facts, Panel } from "../ui/Layout";
import { Paths } from "../ui/Paths";
import { Printed } from "./TestRow";
import { AndMore } from "./Why";

const rowsInView = 8;

/** A run's command lines, machine, uncommitted paths and artifacts. */
export function WhatRan({ execution }: { execution: Execution }) {
  const { definition = [], os, arch, facts = {}, artifacts = [] } = execution;
  const { dirty_paths = [], dirty_count = 0 } = execution.repository ?? {};
  if (definition.length === 0 && !os) return null;
  return (
    <Panel title="What ran">
      {definition.map(({ name, run, dir }, index) => (
        <div key={index} className="flex flex-col gap-1">
          <p className="wrap-anywhere text-muted">
            {name}
            {dir && `, in ${dir}`}
          </p>
          <Printed text={run.trimEnd()} />
        </div>
      ))}
      <Facts>
        <Fact name="System">{os && `${os}/${arch}`}</Fact>
        {Object.entries(facts).map(([name, value]) => (
          <Fact key={name} name={name}>
            <code className="text-xs">{value}</code>
          </Fact>
        ))}
      </Facts>
      {dirty_count > 0 && (
        <details open={dirty_count <= rowsInView}>
          <summary className="leading-6 text-muted hover:text-ink">
            {formatCount(dirty_count, "uncommitted path")}
          </summary>
          <Paths paths={dirty_paths} />
          <AndMore count={dirty_count - dirty_paths.length} />
        </details>
      )}
      {artifacts.length > 0 && (
        <details open={artifacts.length <= rowsInView}>
          <summary className="leading-6 text-muted hover:text-ink">
            {formatCount(artifacts.length, "artifact")}
          </summary>
          <ul>
            {artifacts.map(({ path, size, sha256, left_over }) => (
              <li key={path} className="flex flex-wrap items-center gap-x-3 text-xs">
                <code className="mr-auto wrap-anywhere">{path}</code>
                {left_over && (
                  <Badge tone="warn" title="It was there before, and this run did not write it">
                    left over
                  </Badge>
                )}
                <span className="text-muted tabular-nums">{formatCount(size, "byte")}</span>
                <CopyButton text={sha256} what={`the SHA-256 of ${path}`}>
                  {shortId(sha256)}
                </CopyButton>
              </li>
            ))}
          </ul>
        </details>
      )}
    </Panel>
  );
}
