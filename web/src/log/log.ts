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

/** A log as a terminal would show it, built piece by piece. Each piece is read once. */
export class Log {
  /** The row of each step's heading. */
  readonly stepRows: number[] = [];

  private readonly closed = new RowStore();
  private open: Row = { kind: "stdout", line: 1, continued: false, text: "" };
  private overwrite = false;
  private readonly streams: Record<Stream, { style: Style; held: string }> = {
    stdout: { style: plain, held: "" },
    stderr: { style: plain, held: "" },
  };

  get length(): number {
    return this.closed.length + (this.open.text ? 1 : 0);
  }

  get lines(): number {
    return this.open.text || this.open.continued ? this.open.line : this.open.line - 1;
  }

  /** How many rows can no longer change. */
  get settled(): number {
    return this.closed.length;
  }

  at(index: number): Row | undefined {
    return index === this.closed.length && this.open.text ? this.open : this.closed.at(index);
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
      else if (command === "G" && Number(parameters) <= 1)
        this.overwrite = true; // to the first column
      else if (command === "m" && colourParameters.test(parameters))
        state.style = restyle(state.style, parameters);
    }
    this.print(stream, text.slice(from));
  }

  beginStep(name: string): void {
    if (this.open.text) this.breakRow();
    this.stepRows.push(this.closed.length);
    this.closed.push({
      kind: "step",
      line: this.open.line,
      continued: false,
      text: name.replaceAll("\n", " "),
    });
    for (const state of Object.values(this.streams)) Object.assign(state, { style: plain, held: "" });
  }

  private print(stream: Stream, text: string): void {
    if (!text) return;
    if (this.overwrite) this.open = { ...this.open, kind: stream, text: "", runs: undefined };
    this.overwrite = false;

    const { style } = this.streams[stream];
    for (let from = 0; from < text.length;) {
      if (this.open.text.length >= rowWidth) this.breakRow();
      const row = this.open;
      let to = from + rowWidth - row.text.length;
      if ((text.codePointAt(to - 1) ?? 0) > 0xffff) to++; // keep a surrogate pair whole
      if (style !== (row.runs?.at(-1)?.style ?? plain))
        (row.runs ??= []).push({ from: row.text.length, style });
      if (stream === "stderr") row.kind = stream;
      row.text += text.slice(from, to);
      from = to;
    }
  }

  private breakRow(): void {
    this.closed.push(this.open);
    this.open = { kind: "stdout", line: this.open.line, continued: true, text: "" };
  }

  private endLine(): void {
    if (this.open.text || !this.open.continued) this.closed.push(this.open);
    this.open = { kind: "stdout", line: this.open.line + 1, continued: false, text: "" };
    this.overwrite = false;
  }
}
