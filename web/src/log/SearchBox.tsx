import { ChevronDown, ChevronUp } from "lucide-react";
import { useSearchKey } from "../lib/useHotkey";
import { Button } from "../ui/Button";

interface Props {
  query: string;
  /** The index of the match in view. */
  current: number;
  total: number;
  onQuery: (query: string) => void;
  onMove: (by: 1 | -1) => void;
}

export function SearchBox({ query, current, total, onQuery, onMove }: Props) {
  const searchKey = useSearchKey();

  const position = `${(current + 1).toLocaleString("en")} of ${total.toLocaleString("en")}`;
  return (
    <div role="search" className="flex items-center gap-1 max-sm:order-last max-sm:w-full max-sm:pb-1">
      <output className="px-1 text-xs whitespace-nowrap text-muted tabular-nums empty:hidden">
        {query && (total > 0 ? position : "No match")}
      </output>
      <input
        {...searchKey}
        type="search"
        aria-label="Search the log"
        placeholder="Search the log  ( / )"
        value={query}
        onChange={(event) => onQuery(event.target.value)}
        onKeyDown={(event) => {
          if (event.key === "Enter") onMove(event.shiftKey ? -1 : 1);
        }}
        className="control min-h-7 py-0 sm:w-44"
      />
      <Button variant="quiet" aria-label="Previous match" disabled={total === 0} onClick={() => onMove(-1)}>
        <ChevronUp aria-hidden />
      </Button>
      <Button variant="quiet" aria-label="Next match" disabled={total === 0} onClick={() => onMove(1)}>
        <ChevronDown aria-hidden />
      </Button>
    </div>
  );
}
