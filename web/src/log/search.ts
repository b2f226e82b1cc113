import type { Log } from "./log";
import type { Row } from "./rows";
import { plain, type Style } from "./style";

/** Finds the rows of a growing log that hold some text, in any letter case. */
export class Search {
  readonly pattern: RegExp;
  private readonly found: number[] = [];
  private scanned = 0;

  constructor(
    private readonly log: Log,
    private readonly query: string,
  ) {
    this.pattern = new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");
  }

  /** The matching rows, in order. Only what is new since the last call is read. */
  rows(): readonly number[] {
    while ((this.found.at(-1) ?? -1) >= this.scanned) this.found.pop();
    for (let index = this.scanned; index < this.log.length; index++) {
      if (this.beginsIn(index)) this.found.push(index);
    }
    // The last settled row is read again too, since a match may run on from it.
    this.scanned = Math.max(0, this.log.settled - 1);
    return this.found;
  }

  private beginsIn(index: number): boolean {
    const text = this.log.at(index)?.text ?? "";
    const next = this.log.at(index + 1);
    const overhang = next?.continued ? next.text.slice(0, this.query.length - 1) : "";
    return (text + overhang).search(this.pattern) >= 0;
  }
}

export interface Span {
  text: string;
  style: Style;
  matched: boolean;
}

/** Cuts a row wherever its style changes, or a match begins or ends. */
export function spansOf({ text, runs = [] }: Row, pattern?: RegExp): Span[] {
  const matches = pattern ? [...text.matchAll(pattern)] : [];
  const ranges = matches.map((match) => [match.index, match.index + match[0].length] as const);
  const cuts = [...new Set([0, ...runs.map((run) => run.from), ...ranges.flat()])]
    .filter((cut) => cut < text.length)
    .sort((a, b) => a - b);
  return cuts.map((from, index) => ({
    text: text.slice(from, cuts[index + 1]),
    style: runs.findLast((run) => run.from <= from)?.style ?? plain,
    matched: ranges.some(([start, end]) => start <= from && from < end),
  }));
}
