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

/** From first up to end. */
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

/** The rows or columns to draw: so many from the first in view, and two more on each side. */
export function spanOf(first: number, inView: number): Span {
  return { first: Math.max(0, first - 2), end: first + Math.ceil(inView) + 3 };
}

/** The indexes of a span in a list, with both of the list's ends, so that Tab always finds the next list. */
export function indexesOf({ first, end }: Span, count: number): number[] {
  if (count === 0) return [];
  const within = Array.from({ length: Math.max(0, end - first) }, (_, index) => first + index);
  return [...new Set([0, ...within.filter((index) => index < count), count - 1])];
}
