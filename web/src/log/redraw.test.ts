import { expect, test } from "vitest";
import { Log, rowWidth } from "./log";
import { Search } from "./search";

function rowsOf(...pieces: string[]) {
  const log = new Log();
  for (const piece of pieces) log.write("stdout", piece);
  return Array.from({ length: log.length }, (_, index) => log.at(index) ?? []).flat();
}

test.each([
  ["a block drawn again", "top\na 1\nb 1\n\x1b[2Aa 2\nb 2\nend\n", ["top", "a 2", "b 2", "end"]],
  ["one bar of several", "a 1\nb 1\n\x1b[2A\x1b[2K\ra 2\r\x1b[2Bend\n", ["a 2", "b 1", "end"]],
  ["a block erased line by line", "a\nb\n\x1b[2K\x1b[1A\x1b[2K\x1b[1A\x1b[2K\x1b[Gdone\n", ["done"]],
  ["a block erased to the end", "top\na\nb\n\x1b[2F\x1b[Jdone\n", ["top", "done"]],
  ["a move past either end", "a\n\x1b[999999999Ab\x1b[999999999Bc", ["b", "c"]],
  ["text before an erase to its right", "kept\x1b[K\x1b[J\n", ["kept"]],
  ["a counter struck out", "10%\b\b\b50%\b\b\b100%\n", ["100%"]],
  ["a spinner", "|\b/\b-\bdone\n", ["done"]],
])("%s is redrawn, wherever it is cut in two", (_, text, expected) => {
  for (let cut = 0; cut <= text.length; cut++) {
    expect(rowsOf(text.slice(0, cut), text.slice(cut)).map((row) => row.text)).toEqual(expected);
  }
});

test.each([
  "hunX\bter2",
  "hun\n\x1b[A\x1b[4Gter2",
  "hunXXXX\n\x1b[A\x1b[3Cter2",
  "XXXter2\n\x1b[Ahun",
  "XXXter2\b\b\b\b\b\b\bhun",
  `${"x".repeat(rowWidth - 3)}hunX\bter2`,
  `${"x".repeat(rowWidth - 3)}hunX\x1b[2Kter2`,
  `${"x".repeat(rowWidth - 3)}hunX\n\x1b[Ater2`,
])("no redraw joins the pieces of a secret that the server could not see: %#", (text) => {
  const shown = rowsOf(text).map((row) => (row.continued ? row.text : `\n${row.text}`));
  expect(shown.join("")).not.toContain("hunter2");
});

test("lines after a redraw keep the numbers of the download", () => {
  expect(rowsOf("a\nb\n\x1b[2Aa\nb\nfifth\n").map((row) => row.line)).toEqual([1, 2, 5]);
});

test("a redraw leaves an earlier step alone, and a search keeps up with it", () => {
  const log = new Log();
  const search = new Search(log, "fail");
  log.write("stdout", "fail\n");
  log.beginStep("next");
  log.write("stdout", "fail\nok\n");
  expect(search.rows()).toEqual([0, 2]);
  log.write("stdout", "\x1b[9Aok\nfail\n");
  expect(search.rows()).toEqual([0, 3]);
});
