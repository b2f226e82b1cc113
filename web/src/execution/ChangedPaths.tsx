import { useState } from "react";
import { Link } from "wouter";
import type { ChangedPath } from "../api/types";
import { executionsLink } from "../lib/links";
import { Panel } from "../ui/Layout";
import { VirtualRows } from "../ui/VirtualRows";

const colours = { added: "text-good", modified: "text-warn", deleted: "text-bad" };
const rowsInView = 10;

export function ChangedPaths({ paths }: { paths: ChangedPath[] }) {
  const [filter, setFilter] = useState("");
  const shown = filter
    ? paths.filter(({ path }) => path.toLowerCase().includes(filter.toLowerCase()))
    : paths;
  const long = paths.length > rowsInView;
  const tally = Object.keys(colours).flatMap((kind) => {
    const count = shown.filter(({ change }) => change === kind).length;
    return count > 0 ? `${count.toLocaleString("en")} ${kind}` : [];
  });

  const tools = (
    <>
      <span className="mr-auto text-xs text-muted">{tally.join(", ") || "No match"}</span>
      {long && (
        <input
          type="search"
          aria-label="Filter the paths"
          placeholder="Filter the paths"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
          className="control min-h-7 py-0 max-sm:mb-1 sm:w-44"
        />
      )}
    </>
  );
  return (
    <Panel title="Changed paths" tools={tools} flush>
      <div className="py-1.5">
        <VirtualRows
          label="Paths"
          className={long ? "h-[200px]" : ""}
          count={shown.length}
          row={(index) => shown[index] && <PathRow key={index} {...shown[index]} />}
        />
      </div>
    </Panel>
  );
}

function PathRow({ path, change }: ChangedPath) {
  return (
    <div className="flex h-[20px] px-3 hover:bg-canvas">
      <span className={`w-18 shrink-0 font-sans select-none ${colours[change]}`}>{change}</span>
      <Link
        href={executionsLink({ path })}
        title="Executions that changed this path"
        className="whitespace-pre hover:text-accent hover:underline"
      >
        {/\p{Cc}/u.test(path) ? JSON.stringify(path) : path}
      </Link>
    </div>
  );
}
