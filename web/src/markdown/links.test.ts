import { expect, test } from "vitest";
import { safeAddress } from "./links";

test.each(["https://example.com/a?b=c", "http://example.com/", "mailto:ann@example.com"])(
  "%s is a link",
  (href) => {
    expect(safeAddress(href)).toBe(href);
  },
);

test.each([
  "javascript:alert(1)",
  " JaVa\tScript:alert(1)",
  "data:text/html,a",
  "file:///a",
  "//example.com",
  "/tokens",
  "a.md",
  "#top",
  "",
])("%j is not", (href) => {
  expect(safeAddress(href)).toBeUndefined();
});
