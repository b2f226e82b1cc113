import { type RefObject, useLayoutEffect } from "react";

/**
 * Scrolls an element back to where it was left in this entry of the browser's history, once it is laid out.
 * The returned function notes its place.
 */
export function useKeptScroll(scroller: RefObject<HTMLElement | null>, laidOut: boolean): () => void {
  useLayoutEffect(() => {
    const kept = history.state as ScrollToOptions | null;
    if (laidOut && kept) scroller.current?.scrollTo(kept);
  }, [scroller, laidOut]);

  return () => {
    const element = scroller.current;
    if (element) history.replaceState({ left: element.scrollLeft, top: element.scrollTop }, "");
  };
}
