import { expect, test } from "vitest";
import type { PlanSummary } from "../api/types";
import { indexesOf, spanOf } from "./grid";
import { layOut } from "./layout";

function issue(id: string, wave: number | undefined, ...depends_on: string[]): PlanSummary {
  return { id, wave, depends_on, kind: "issue", title: id, status: "READY" };
}

test("chains do not cross, a cycle comes last, and what is not shown has no arrow", () => {
  const { columns, edges } = layOut([
    issue("x", undefined, "y"),
    issue("y", undefined, "x"),
    issue("a", 0),
    issue("b", 0),
    issue("alone", 10, "hidden"),
    issue("b2", 10, "b"),
    issue("a2", 10, "a"),
  ]);
  expect(columns.map(({ name, issues }) => `${name}: ${issues.map(({ id }) => id).join(" ")}`)).toEqual([
    "Wave 0: a b",
    "Wave 10: a2 b2 alone",
    "In or behind a cycle: x y",
  ]);
  expect(edges.map(({ from, to }) => `${from.id}>${to.id}`)).toEqual(["y>x", "x>y", "b>b2", "a>a2"]);
});

test("a column's ends are drawn wherever it is scrolled to", () => {
  expect(indexesOf(spanOf(50, 1), 100)).toEqual([0, 48, 49, 50, 51, 52, 53, 99]);
  expect(indexesOf(spanOf(50, 1), 3)).toEqual([0, 2]);
  expect(indexesOf(spanOf(0, 5), 1)).toEqual([0]);
  expect(indexesOf(spanOf(0, 5), 0)).toEqual([]);
});
