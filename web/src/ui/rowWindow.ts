export const rowHeight = 20;

// Browsers cap an element's height, Firefox at 17.8 million pixels, which is under a million rows.
// Past this height, one pixel of scrolling moves the rows by more than one.
const maxHeight = 15_000_000;
const overscan = 20;

export function isScaled(count: number): boolean {
  return count * rowHeight > maxHeight;
}

function scale(count: number, viewport: number) {
  const height = Math.min(count * rowHeight, maxHeight);
  return { height, ratio: height > viewport ? (count * rowHeight - viewport) / (height - viewport) : 1 };
}

/** The rows to draw, from first up to end, and where to put them in an element of the given height. */
export function rowWindow(count: number, viewport: number, scrollTop: number) {
  const { height, ratio } = scale(count, viewport);
  const scrolled = Math.max(0, Math.min(scrollTop, height - viewport));
  const offset = scrolled * ratio;
  const first = Math.max(0, Math.floor(offset / rowHeight) - overscan);
  const end = Math.min(count, Math.ceil((offset + viewport) / rowHeight) + overscan);
  return { height, first, end, top: Math.round(scrolled - offset + first * rowHeight) };
}

/** The row in the middle at a scroll position, with its fraction. */
export function middleRow(count: number, viewport: number, scrollTop: number): number {
  return (scrollTop * scale(count, viewport).ratio + viewport / 2) / rowHeight - 0.5;
}

/** The scroll position that puts a row in the middle. */
export function scrollTopOf(row: number, count: number, viewport: number): number {
  return Math.max(0, (row + 0.5) * rowHeight - viewport / 2) / scale(count, viewport).ratio;
}
