import { expect, test } from "vitest";
import { changesOf } from "./changes";

type Facts = Parameters<typeof changesOf>[0];

const writer: Facts = {
  effect: "repository_mutation",
  state: "failed",
  started_at: "2026-09-03T19:30:12.041Z",
  diagnostics: [],
};

test.each<[Partial<Facts>, string]>([
  [{ repository: { changed_count: 0 } }, "No paths"],
  [{ repository: { changed_count: 20_000 } }, "20,000 paths"],
  [{ repository: { clean: true } }, "Unknown"],
  [{}, "Unknown"],
  [{ state: "running" }, "Not yet known"],
  [{ state: "cancelled", started_at: undefined }, "Never started"],
  [{ effect: "read" }, "Not tracked"],
  [
    { effect: "read", diagnostics: [{ severity: "warning", code: "tree_changed", summary: "a" }] },
    "Tree changed",
  ],
])("the changes of %j read as %s", (facts, headline) => {
  expect(changesOf({ ...writer, ...facts }).headline).toBe(headline);
});
