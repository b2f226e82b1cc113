import { expect, test } from "vitest";
import { lookOfContract, rulesOf, tally } from "./rules";

test.each([
  [["pass", "skipped"], "Met", "1 pass, 1 skipped"],
  [["pass", "unknown"], "Unknown", "1 unknown, 1 pass"],
  [["pass", "constructor", ""], "Unknown", "2 unknown, 1 pass"],
  [["pass", "unknown", "fail"], "Not met", "1 fail, 1 unknown, 1 pass"],
  [["skipped"], "Unknown", "1 skipped"],
  [[], "Unknown", ""],
])("%j is %s", (results, word, counts) => {
  const rules = results.map((result) => ({ rule: "any", result }));
  expect([lookOfContract(rules, true).word, tally(rules)]).toEqual([word, counts]);
});

test("a contract is not met unless the server says so", () => {
  expect(lookOfContract([{ rule: "any", result: "pass" }], false).word).toBe("Unknown");
});

test("a finish line's rules come in the order of check", () => {
  const rules = rulesOf({ contract: { note_present: "pass", scope_respected: "pass" } });
  expect(rules.map(({ rule }) => rule)).toEqual(["scope_respected", "note_present"]);
});
