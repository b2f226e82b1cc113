import { ChevronsDown, Download } from "lucide-react";
import { type KeyboardEvent, useDeferredValue, useMemo, useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { apiUrl } from "../api/base";
import { formatCount } from "../lib/format";
import { Button, buttonClass } from "../ui/Button";
import { RequestError } from "../ui/Callout";
import { CopyButton } from "../ui/Copy";
import { Panel } from "../ui/Layout";
import { VirtualRows } from "../ui/VirtualRows";
import { hrefOf, lineFrom, rowOfAnchor, useAnchor } from "./anchor";
import { LogRow } from "./LogRow";
import { Search } from "./search";
import { SearchBox } from "./SearchBox";
import { useLog } from "./useLog";

/** An index into a list of this length that wraps round at both ends. */
function wrapAround(index: number, length: number): number {
  return length === 0 ? 0 : ((index % length) + length) % length;
}

export function LogPanel({ id, finished }: { id: string; finished: boolean }) {
  const { log, loading, error } = useLog(id);
  const anchor = useAnchor();
  const [follow, setFollow] = useState(!anchor);
  const [query, setQuery] = useState("");
  const [moves, setMoves] = useState(0); // steps from the first match, which may be negative

  // A link to a place in the log takes over from following and from searching.
  const [knownAnchor, setKnownAnchor] = useState(anchor);
  if (anchor !== knownAnchor) {
    setKnownAnchor(anchor);
    setFollow(false);
    setQuery("");
  }

  const sought = useDeferredValue(query);
  const search = useMemo(() => (sought ? new Search(log, sought) : undefined), [log, sought]);
  const matches = search?.rows() ?? [];
  const match = wrapAround(moves, matches.length);
  const selected = search ? matches[match] : rowOfAnchor(log, anchor);
  const digits = Math.max(3, String(log.lines).length);
  const selectedLine = selected === undefined ? undefined : log.at(selected)?.line;

  function chooseLine(event: KeyboardEvent, inView: number) {
    const by = ({ j: 1, k: -1 } as const)[event.key.toLowerCase()];
    if (!by || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault(); // or a table of runs on the page would take the key too
    const line = lineFrom(log, selected === undefined ? inView : selected + by, by);
    if (line === undefined) return;
    setQuery("");
    navigate(hrefOf(`L${line}`), { replace: true });
  }

  function showMatch(movesFromFirst: number) {
    setMoves(movesFromFirst);
    setFollow(false);
  }

  const tools = (
    <>
      <span className="mr-auto text-xs text-muted tabular-nums">
        {formatCount(log.lines, "line")}
        {loading && ", loading…"}
      </span>
      {selectedLine !== undefined && (
        <CopyButton text={location.origin + hrefOf(`L${selectedLine}`)} what="the link to this line">
          #L{selectedLine}
        </CopyButton>
      )}
      <SearchBox
        query={query}
        current={match}
        total={matches.length}
        onQuery={(text) => {
          setQuery(text);
          showMatch(0);
        }}
        onMove={(by) => showMatch(matches.length > 1 ? match + by : moves + by)}
      />
      <div className="-mr-1.5 flex gap-1">
        <Button variant="quiet" aria-pressed={follow} onClick={() => setFollow(!follow)}>
          <ChevronsDown aria-hidden />
          Follow
        </Button>
        <a
          href={apiUrl(`executions/${encodeURIComponent(id)}/log`)}
          download={`${id}.log`}
          title="Download the log"
          className={buttonClass("quiet")}
        >
          <Download aria-hidden />
        </a>
      </div>
    </>
  );

  return (
    <>
      <RequestError error={error} />
      <Panel title="Log" tools={tools} flush>
        <div className="group relative py-1.5">
          <VirtualRows
            label="Log lines"
            className="max-h-[max(20rem,100dvh-24rem)] min-h-40"
            count={log.length}
            reveal={selected}
            revealAgain={moves}
            follow={follow}
            onFollow={setFollow}
            onKeyDown={chooseLine}
            row={(index) => {
              const row = log.at(index);
              return (
                row && (
                  <LogRow
                    key={index}
                    {...{ row, digits }}
                    selected={index === selected}
                    pattern={search?.pattern}
                  />
                )
              );
            }}
          />
          <p className="absolute right-4 bottom-3 hidden rounded-md border bg-surface px-2 text-xs/6 text-muted group-has-focus-visible:block">
            J and K choose a line
          </p>
          {log.length === 0 && !loading && !error && (
            <p className="absolute inset-0 grid place-items-center text-muted">
              {finished ? "The log is empty." : "Waiting for output…"}
            </p>
          )}
        </div>
      </Panel>
    </>
  );
}
