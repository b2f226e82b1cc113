// Where the cards of the board and the graph lie, in pixels.
export const cardHeight = 92;
export const rowGap = 12;
export const rowPitch = cardHeight + rowGap;
export const headHeight = 36;
export const margin = 12;

export interface Sizes {
  cardWidth: number;
  gap: number;
}

export interface Cell {
  column: number;
  row: number;
}

/** A range of indexes that includes `first` and excludes `end`. */
export interface Span {
  first: number;
  end: number;
}

export function leftOf(column: number, { cardWidth, gap }: Sizes): number {
  return margin + column * (cardWidth + gap);
}

export function topOf(row: number): number {
  return headHeight + margin + row * rowPitch;
}

/** The rows or columns to draw: those in view, and two more on each side. */
export function spanOf(first: number, inView: number): Span {
  return { first: Math.max(0, first - 2), end: first + Math.ceil(inView) + 3 };
}

/** The indexes to draw: the span's, and always the list's first and last, so that Tab can enter and leave the list. */
export function indexesOf({ first, end }: Span, count: number): number[] {
  if (count === 0) return [];
  const within = Array.from({ length: Math.max(0, end - first) }, (_, index) => first + index);
  return [...new Set([0, ...within.filter((index) => index < count), count - 1])];
}
