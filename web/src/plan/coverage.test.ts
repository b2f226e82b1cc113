import { expect, test } from "vitest";
import { coverageOf, tallyOf, weakestOf } from "./coverage";

test("a token stands as its best entry, and a record as its weakest token", () => {
  const tokens = coverageOf({
    evidence_required: ["tests", "docs", "tests"],
    evidence: [
      { covers: "tests", standing: "proven" },
      { covers: "tests", standing: "claimed" },
      { covers: "docs", standing: "claimed" },
      { covers: "extra", standing: "proven" },
    ],
  });
  expect(tokens.map(({ token, required, standing }) => [token, required, standing])).toEqual([
    ["tests", true, "proven"],
    ["docs", true, "claimed"],
    ["extra", false, "proven"],
  ]);
  expect([weakestOf(tokens), tallyOf(tokens)]).toEqual(["claimed", "1 claimed, 2 proven"]);
  expect(weakestOf([])).toBeUndefined();
});
