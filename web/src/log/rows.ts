import type { Style } from "./style";

const kinds = ["stdout", "stderr", "step"] as const;

/** A style, and the offset in its row from which it holds. */
export interface Run {
  from: number;
  style: Style;
}

/** One row on the screen: a line of the log, a part of a long line, or the heading of a step. */
export interface Row {
  kind: (typeof kinds)[number];
  /** The line's number in the downloaded log. A heading has that of the line after it. */
  line: number;
  /** The row goes on with a line that an earlier row began. */
  continued: boolean;
  text: string;
  runs?: Run[];
}

interface Page {
  text: string;
  lines: Uint32Array;
  /** The index of the kind, times two, plus one if continued. */
  flags: Uint8Array;
  runs: Map<number, Run[]>;
}

const pageSize = 1024;

/** A growing list of rows. Full pages are packed, so that a row costs five bytes beside its text. */
export class RowStore {
  private readonly pages: Page[] = [];
  private tail: Row[] = [];
  private unpacked?: { page: Page; rows: Row[] };

  get length(): number {
    return this.pages.length * pageSize + this.tail.length;
  }

  push(row: Row): void {
    this.tail.push(row);
    if (this.tail.length < pageSize) return;
    this.pages.push(pack(this.tail));
    this.tail = [];
  }

  at(index: number): Row | undefined {
    const page = this.pages[Math.floor(index / pageSize)];
    if (!page) return this.tail[index - this.pages.length * pageSize];
    if (this.unpacked?.page !== page) this.unpacked = { page, rows: unpack(page) };
    return this.unpacked.rows[index % pageSize];
  }
}

function pack(rows: Row[]): Page {
  const page: Page = {
    text: rows.map((row) => row.text).join("\n"),
    lines: new Uint32Array(rows.length),
    flags: new Uint8Array(rows.length),
    runs: new Map(),
  };
  rows.forEach((row, index) => {
    page.lines[index] = row.line;
    page.flags[index] = kinds.indexOf(row.kind) * 2 + Number(row.continued);
    if (row.runs) page.runs.set(index, row.runs);
  });
  return page;
}

function unpack(page: Page): Row[] {
  return page.text.split("\n").map((text, index) => {
    const flags = page.flags[index] ?? 0;
    return {
      kind: kinds[flags >> 1] ?? "stdout",
      line: page.lines[index] ?? 0,
      continued: flags % 2 === 1,
      text,
      runs: page.runs.get(index),
    };
  });
}
