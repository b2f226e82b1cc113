import { type KeyboardEvent, type ReactNode, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { isScaled, middleRow, rowHeight, rowWindow, scrollTopOf } from "./rowWindow";

interface Props {
  label: string;
  count: number;
  /** Draws one row, with a key, exactly rowHeight high. */
  row: (index: number) => ReactNode;
  /** Sets the height. */
  className: string;
  /** A row to bring into view, whenever it changes. */
  reveal?: number;
  /** A change here brings the same row back. */
  revealAgain?: number;
  /** Keeps the last row in view. */
  follow?: boolean;
  /** Told when the user scrolls away from the last row, or back to it. */
  onFollow?: (follow: boolean) => void;
  /** Told of each key, with a row that is in view. */
  onKeyDown?: (event: KeyboardEvent, inView: number) => void;
}

/** Any number of rows of one height, of which only those in view are drawn. */
export function VirtualRows({
  label,
  count,
  row,
  className,
  reveal,
  revealAgain,
  follow,
  onFollow,
  onKeyDown,
}: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const place = useRef({ top: 0, middle: 0 });
  const [viewport, setViewport] = useState(0);
  const [scrollTop, setScrollTop] = useState(0);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const observer = new ResizeObserver(() => setViewport(element.clientHeight));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  const centre = useEffectEvent((index: number) => {
    const element = scroller.current;
    if (!element) return;
    const top = index < count ? scrollTopOf(index, count, element.clientHeight) : element.scrollHeight;
    if (Math.abs(top - place.current.top) >= 1) element.scrollTop = top;
    place.current = {
      top: element.scrollTop,
      middle: index < count ? index : middleRow(count, element.clientHeight, element.scrollTop),
    };
    setScrollTop(element.scrollTop);
  });

  // In a very long list, more rows change what a scroll position means, so the reader's place is restored.
  useLayoutEffect(() => {
    if (follow) centre(count);
    else if (place.current.top > 0 && isScaled(count)) centre(place.current.middle);
  }, [follow, count, viewport]);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || reveal === undefined) return;
    const { top, middle } = place.current;
    const inView = top > 0 && Math.abs(reveal - middle) < element.clientHeight / rowHeight / 2 - 1;
    if (!inView) centre(reveal);
    element.scrollIntoView({ block: "nearest" });
  }, [reveal, revealAgain]);

  function rowInView(): number {
    const middle = Math.floor(place.current.middle);
    return Math.max(0, Math.min(count - 1, middle));
  }

  function onScroll({ scrollTop: top, scrollHeight, clientHeight }: HTMLElement) {
    if (top === place.current.top) return; // a sideways scroll, or one that centre() made
    const atEnd = scrollHeight - top - clientHeight < rowHeight / 2;
    if (top < place.current.top && !atEnd) onFollow?.(false);
    if (top > place.current.top && atEnd) onFollow?.(true);
    place.current = { top, middle: middleRow(count, clientHeight, top) };
    setScrollTop(top);
  }

  const { height, first, end, top } = rowWindow(count, viewport, follow ? Infinity : scrollTop);
  return (
    <div
      ref={scroller}
      role="group"
      aria-label={label}
      tabIndex={0}
      onKeyDown={(event) => onKeyDown?.(event, rowInView())}
      onScroll={(event) => onScroll(event.currentTarget)}
      className={`scroll-mt-32 scroll-mb-4 overflow-auto font-mono text-xs/[20px] [overflow-anchor:none] ${className}`}
    >
      <div className="relative overflow-y-clip" style={{ height }}>
        <div className="absolute w-max min-w-full" style={{ top }}>
          {Array.from({ length: end - first }, (_, index) => row(first + index))}
        </div>
      </div>
    </div>
  );
}
