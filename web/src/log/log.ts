import type { Stream } from "../api/types";
import { type Row, RowStore } from "./rows";
import { plain, restyle, type Style } from "./style";

/** A longer line is cut into rows of this many characters. */
export const rowWidth = 500;

/* eslint-disable no-control-regex -- control characters are the subject here */
// In order: a control sequence, a string such as a title or a link, any other escape, a control character.
const controls =
  /\x1b\[([0-?]*)[ -/]*([@-~])|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b[ -/]*[0-~]|[\x00-\x08\x0a-\x1f\x7f]/g;
const unfinishedEscape = /\x1b(?:\[[0-?]*[ -/]*|[\]PX^_][^\x07\x1b\n]*\x1b?|[ -/]*)$/;
/* eslint-enable no-control-regex */
const longestEscape = 4096;
const colourParameters = /^[\d;:]{0,100}$/;

/** At least this many rows above the cursor can still be redrawn. */
const reach = 200;

/**
 * A log as a terminal would show it, built piece by piece. Each piece is read once.
 *
 * A redraw replaces a whole row, and never joins new text to a part of the old. The server masks a
 * secret only where it stands in one stretch of output (internal/secret), so a join could show one.
 */
export class Log {
  /** The row of each step's heading. */
  readonly stepRows: number[] = [];

  private readonly closed = new RowStore();
  /** The rows that can still be redrawn: those above the cursor, its own, and those below with the nearest last. */
  private readonly above: Row[] = [];
  private open: Row = { kind: "stdout", line: 1, continued: false, text: "" };
  private below: Row[] = [];
  /** The line of the downloaded log that is being read. */
  private line = 1;
  private overwrite = false;
  /** How many backspaces have come since the last text. */
  private backspaces = 0;
  private readonly streams: Record<Stream, { style: Style; held: string }> = {
    stdout: { style: plain, held: "" },
    stderr: { style: plain, held: "" },
  };

  get length(): number {
    const beforeCursor = this.closed.length + this.above.length;
    const blankAtEnd = this.below.findIndex((row) => row.text);
    if (blankAtEnd < 0) return beforeCursor + (this.open.text ? 1 : 0);
    return beforeCursor + 1 + this.below.length - blankAtEnd;
  }

  get lines(): number {
    return this.open.text || this.open.continued ? this.line : this.line - 1;
  }

  /** How many rows can no longer change. */
  get settled(): number {
    return this.closed.length;
  }

  at(index: number): Row | undefined {
    if (index < this.closed.length) return this.closed.at(index);
    if (index >= this.length) return undefined;
    const fromCursor = index - this.closed.length - this.above.length;
    if (fromCursor === 0) return this.open;
    return fromCursor < 0 ? this.above.at(fromCursor) : this.below.at(-fromCursor);
  }

  /** The row on which a line begins, once that line has come. */
  rowOfLine(line: number): number | undefined {
    let [low, high] = [0, this.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.at(middle)?.line ?? line) < line) low = middle + 1;
      else high = middle;
    }
    while (this.at(low)?.kind === "step") low++;
    return this.at(low)?.line === line ? low : undefined;
  }

  write(stream: Stream, piece: string): void {
    const state = this.streams[stream];
    let text = state.held + piece;
    state.held = unfinishedEscape.exec(text.slice(-longestEscape))?.[0] ?? "";
    text = text.slice(0, text.length - state.held.length);

    let from = 0;
    for (const { 0: control, 1: parameters = "", 2: command, index } of text.matchAll(controls)) {
      this.print(stream, text.slice(from, index));
      from = index + control.length;
      if (control === "\n") this.endLine();
      else if (control === "\r") this.overwrite = true;
      else if (control === "\b") this.backspaces++;
      else if (command === "m" && colourParameters.test(parameters))
        state.style = restyle(state.style, parameters);
      else if (command) this.move(command, Number(parameters));
    }
    this.print(stream, text.slice(from));
  }

  beginStep(name: string): void {
    this.down(this.below.length);
    if (this.open.text) this.breakRow();
    this.settle();
    this.stepRows.push(this.closed.length);
    this.closed.push({
      kind: "step",
      line: this.open.line,
      continued: false,
      text: name.replaceAll("\n", " "),
    });
    for (const state of Object.values(this.streams)) Object.assign(state, { style: plain, held: "" });
  }

  private move(command: string, count: number): void {
    if (command === "G" && count <= 1) this.overwrite = true; // to the first column
    if (this.open.continued) return; // its line began in a row that is settled
    const atStart = this.overwrite || !this.open.text;
    if (command === "A" || command === "F") this.up(count || 1);
    if (command === "B" || command === "E") this.down(count || 1);
    if (command === "K" && (count === 2 || (count === 0 && atStart))) this.erase();
    if (command === "J" && count === 0 && atStart) {
      this.erase();
      this.below = [];
    }
  }

  private up(count: number): void {
    for (let moved = 0; moved < count; moved++) {
      const row = this.above.pop();
      if (!row) break;
      this.below.push(this.open);
      this.open = row;
      this.overwrite = true;
    }
  }

  private down(count: number): void {
    for (let moved = 0; moved < count; moved++) {
      const row = this.below.pop();
      if (!row) break;
      this.above.push(this.open);
      this.open = row;
      this.overwrite = true;
    }
    this.renumber();
  }

  /** A last row that is yet to be written has the number of the line that will fill it. */
  private renumber(): void {
    if (this.below.length === 0 && !this.open.text) this.open.line = this.line;
  }

  private erase(): void {
    this.open = { ...this.open, kind: "stdout", text: "", runs: undefined };
  }

  private print(stream: Stream, text: string): void {
    if (!text) return;
    const struckOut =
      this.backspaces > 0 && !this.open.continued && this.backspaces >= Array.from(this.open.text).length;
    if (this.overwrite || struckOut) this.erase();
    this.overwrite = false;
    this.backspaces = 0;

    const { style } = this.streams[stream];
    for (let from = 0; from < text.length;) {
      if (this.open.text.length >= rowWidth) this.breakRow();
      const row = this.open;
      let to = from + rowWidth - row.text.length;
      if ((text.codePointAt(to - 1) ?? 0) > 0xffff) to++; // keep a surrogate pair whole
      const lastStyle = row.runs?.at(-1)?.style ?? plain;
      if (style !== lastStyle) {
        row.runs ??= [];
        row.runs.push({ from: row.text.length, style });
      }
      if (stream === "stderr") row.kind = stream;
      row.text += text.slice(from, to);
      from = to;
    }
  }

  private breakRow(): void {
    this.above.push(this.open);
    this.settle();
    this.open = { kind: "stdout", line: this.open.line, continued: true, text: "" };
  }

  private endLine(): void {
    const { text, continued } = this.open;
    if (text || !continued) this.above.push(this.open);
    if (continued) this.settle();
    else if (this.above.length >= 2 * reach) this.settle(reach);

    this.line++;
    this.open = this.below.pop() ?? { kind: "stdout", line: this.line, continued: false, text: "" };
    this.renumber();
    this.overwrite = this.open.text !== "";
    this.backspaces = 0;
  }

  /** Puts the oldest rows out of the cursor's reach. */
  private settle(count = this.above.length): void {
    for (const row of this.above.splice(0, count)) this.closed.push(row);
  }
}
