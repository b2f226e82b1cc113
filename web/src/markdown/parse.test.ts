import { expect, test } from "vitest";
import { parse } from "./parse";

test("front matter is code, and two rules around prose are not", () => {
  expect(parse("---\nbranch: main\nscope:\n  - lib\n---\n# Objective\n")).toMatchObject([
    { type: "code", text: "branch: main\nscope:\n  - lib" },
    { type: "heading" },
  ]);
  expect(parse("---\nJust prose\n\n---\n")?.[0]?.type).toBe("hr");
});
