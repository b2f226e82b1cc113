import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import type { PlanSummary } from "../api/types";
import { formatCount } from "../lib/format";
import { useKeptScroll } from "../lib/useKeptScroll";
import {
  cardHeight,
  headHeight,
  indexesOf,
  leftOf,
  margin,
  rowPitch,
  type Sizes,
  type Span,
  spanOf,
  topOf,
} from "./grid";

interface Column {
  name: string;
  /** Shown in place of the name. */
  heading?: ReactNode;
  issues: PlanSummary[];
}

/** The part of the grid that is drawn. */
export interface Drawn extends Sizes {
  columns: Span;
  rows: Span;
}

interface Props {
  label: string;
  columns: Column[];
  gap: number;
  /** How narrow a card may get, if every column is then in view. */
  tightest?: number;
  card: (issue: PlanSummary) => ReactNode;
  /** Draws behind the cards. */
  backdrop?: (drawn: Drawn) => ReactNode;
}

const [narrowest, widest] = [200, 360];

/** Columns of any number of cards, of which only those near the view are drawn. */
export function CardGrid({ label, columns, gap, tightest = narrowest, card, backdrop }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const [view, setView] = useState({ width: 0, height: 0 });
  // In whole columns and rows, so that most scrolling draws nothing anew.
  const [column, setColumn] = useState(0);
  const [row, setRow] = useState(0);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const measure = () => setView({ width: element.clientWidth, height: element.clientHeight });
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  const keepPlace = useKeptScroll(scroller, view.width > 0);

  const share = Math.floor((view.width - 2 * margin + gap) / columns.length) - gap;
  const cardWidth = share >= tightest ? Math.min(widest, share) : narrowest;
  const pitch = cardWidth + gap;
  const drawn: Drawn = {
    cardWidth,
    gap,
    columns: spanOf(column, view.width / pitch),
    rows: spanOf(row, view.height / rowPitch),
  };
  const height = topOf(Math.max(...columns.map(({ issues }) => issues.length)));

  return (
    <div
      ref={scroller}
      role="group"
      aria-label={label}
      tabIndex={0}
      onScrollEnd={keepPlace}
      onClickCapture={keepPlace}
      onScroll={({ currentTarget: { scrollLeft, scrollTop } }) => {
        setColumn(Math.floor(scrollLeft / pitch));
        setRow(Math.floor(scrollTop / rowPitch));
      }}
      className="isolate max-h-[max(24rem,100dvh-14.5rem)] overflow-auto rounded-lg border bg-raised [overflow-anchor:none]"
    >
      <div
        className="relative min-w-full overflow-clip"
        style={{ width: leftOf(columns.length, drawn) - gap + margin, height }}
      >
        {backdrop?.(drawn)}
        <div className="sticky top-0 z-1 border-b bg-surface" style={{ height: headHeight }} />
        {columns.slice(drawn.columns.first, drawn.columns.end).map(({ name, heading, issues }, index) => (
          <section
            key={name}
            aria-label={name}
            className="absolute inset-y-0"
            style={{ left: leftOf(drawn.columns.first + index, drawn), width: cardWidth }}
          >
            <h2
              className="sticky top-0 z-1 flex items-center gap-2 px-1 font-medium"
              style={{ height: headHeight }}
            >
              {heading ?? name}{" "}
              <span className="truncate text-xs font-normal text-muted tabular-nums">
                {formatCount(issues.length, "issue")}
              </span>
            </h2>
            <ul>
              {indexesOf(drawn.rows, issues.length).map((at) => {
                const issue = issues[at];
                return (
                  issue && (
                    <li
                      key={issue.id}
                      aria-posinset={at + 1}
                      aria-setsize={issues.length}
                      className="absolute inset-x-0 contain-strict"
                      style={{ top: topOf(at), height: cardHeight }}
                    >
                      {card(issue)}
                    </li>
                  )
                );
              })}
            </ul>
          </section>
        ))}
      </div>
    </div>
  );
}
