import { expect, test } from "vitest";
import { type Group, search } from "./search";

const groups: Group[] = [
  { name: "Pages", atFirst: 9, places: [{ href: "/latest", title: "Latest" }] },
  {
    name: "Issues",
    atFirst: 0,
    places: Array.from({ length: 200 }, (_, index) => 200 - index).map((n) => ({
      href: `/I${n}`,
      code: `I${n}`,
      title: `Test the till ${n}`,
    })),
  },
];

const found = (text: string) => search(groups, text).flatMap(({ places }) => places.map(({ href }) => href));

test("before anything is typed, each group offers its share", () => {
  expect(found(" ")).toEqual(["/latest"]);
});

test("a whole id comes before the many that start with it", () => {
  expect(found("i1")[0]).toBe("/I1");
});

test("the start of a name comes before its middle, across groups", () => {
  expect(found("test")).toHaveLength(9);
  expect(found("test").at(-1)).toBe("/latest");
});

test("words match in any order", () => {
  expect(found("177 TILL")).toEqual(["/I177"]);
});
