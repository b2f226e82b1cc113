import { describe, expect, test } from "vitest";
import { Log, rowWidth } from "./log";
import { Search, spansOf } from "./search";
import { plain, restyle } from "./style";

function logOf(...pieces: string[]): Log {
  const log = new Log();
  for (const piece of pieces) log.write("stdout", piece);
  return log;
}

const rowsOf = (log: Log) => Array.from({ length: log.length }, (_, index) => log.at(index) ?? []).flat();
const textsOf = (log: Log) => rowsOf(log).map((row) => row.text);
const coloursOf = (log: Log) =>
  rowsOf(log).map((row) => spansOf(row).map((span) => [span.text, span.style.color]));
const red = "var(--ansi-1)";

describe("a log", () => {
  test.each([
    ["blank lines and an unfinished one", "a\n\nb", ["a", "", "b"]],
    ["CRLF", "a\r\nb\r\n", ["a", "b"]],
    ["a progress line", "10%\r50%\r\x1b[K100%\r\ndone\n", ["100%", "done"]],
    ["a line redrawn from its first column", "old\x1b[2K\x1b[1Gnew\n", ["new"]],
    ["cursor movement, titles and bells", "\x1b[?25l\x1b[2Aa\x1b]0;title\x07b\x1b(B\x07\tc", ["ab\tc"]],
    ["a hyperlink", "\x1b]8;;javascript:x\x1b\\text\x1b]8;;\x1b\\", ["text"]],
    ["an escape that never ends", "\x1b]0;lost\nnext\n", ["0;lost", "next"]],
  ])("shows %s, wherever it is cut in two", (_, text, expected) => {
    for (let cut = 0; cut <= text.length; cut++) {
      expect(textsOf(logOf(text.slice(0, cut), text.slice(cut)))).toEqual(expected);
    }
  });

  test("carries a colour across pieces and lines", () => {
    expect(coloursOf(logOf("a\x1b[3", "1mb\nc", "\x1b[0md\n"))).toEqual([
      [
        ["a", undefined],
        ["b", red],
      ],
      [
        ["c", red],
        ["d", undefined],
      ],
    ]);
  });

  test("keeps the two streams' colours apart, and marks stderr", () => {
    const log = logOf("\x1b[31mout\n");
    log.write("stderr", "err\n");
    log.write("stdout", "out\n");
    expect(coloursOf(log)).toEqual([[["out", red]], [["err", undefined]], [["out", red]]]);
    expect(rowsOf(log).map((row) => row.kind)).toEqual(["stdout", "stderr", "stdout"]);
  });

  test("numbers its lines as the download does, whatever steps lie between", () => {
    const log = new Log();
    log.beginStep("build");
    log.write("stdout", "one\ntwo");
    log.beginStep("test");
    log.write("stdout", "\nthree\n");
    expect(textsOf(log)).toEqual(["build", "one", "two", "test", "three"]);
    expect(log.stepRows).toEqual([0, 3]);
    expect([0, 1, 2, 3, 4].map((line) => log.rowOfLine(line))).toEqual([undefined, 1, 2, 4, undefined]);
    expect(log.lines).toBe(3);
  });

  test("holds a million lines", () => {
    const log = logOf("\x1b[31m");
    for (let piece = 0; piece < 1000; piece++) log.write("stderr", `piece ${piece}\n`.repeat(1000));
    expect(log.lines).toBe(1_000_000);
    expect(log.at(654_321)).toMatchObject({ line: 654_322, text: "piece 654", kind: "stderr" });
    expect(log.rowOfLine(654_322)).toBe(654_321);
  });

  test("cuts a line of 10 MB into rows, and loses nothing", () => {
    const pieces = Array<string>(160).fill("abc😀".repeat(13_000));
    const log = logOf(...pieces, "\nnext");
    const rows = textsOf(log).slice(0, -1);
    expect(rows.join("") === pieces.join("")).toBe(true);
    expect(rows.filter((row) => row.length > rowWidth + 1 || /\p{Cs}/u.test(row))).toEqual([]);
    expect(log.rowOfLine(2)).toBe(rows.length);
  });
});

test.each([
  ["1;94", { bold: true, color: "var(--ansi-12)" }],
  ["38;5;196;4", { color: "rgb(255 0 0)", underline: true }],
  ["38;5;244", { color: "rgb(128 128 128)" }],
  ["48;2;1;2;3", { background: "rgb(1 2 3)" }],
  ["38:2::1:2:3", { color: "rgb(1 2 3)" }],
  ["58;5;1", {}],
  ["1;31;22;39", {}],
  ["31;", {}],
])("the colour code %s is understood", (parameters, expected) => {
  expect(restyle(plain, parameters)).toEqual(expected);
});

describe("a search", () => {
  test("ignores letter case and colour, and takes its text literally", () => {
    const log = logOf("A.\x1b[1mB(\naxb(\n");
    const search = new Search(log, "a.b(");
    expect(search.rows()).toEqual([0]);
    const spans = rowsOf(log).flatMap((row) => spansOf(row, search.pattern));
    expect(spans.filter((span) => span.matched).map((span) => span.text)).toEqual(["A.", "B("]);
  });

  test("keeps up as the log grows and is overwritten", () => {
    const log = logOf("fail\nok\nfa");
    const search = new Search(log, "fail");
    expect(search.rows()).toEqual([0]);
    log.write("stdout", "il");
    expect(search.rows()).toEqual([0, 2]);
    log.write("stdout", "\rok\nfail\n");
    expect(search.rows()).toEqual([0, 3]);
  });

  test("finds a word that the edge of a row cuts", () => {
    expect(new Search(logOf(`${"x".repeat(rowWidth - 3)}needle`), "needle").rows()).toEqual([0]);
  });
});
