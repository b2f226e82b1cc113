import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { parseJson } from "../api/json";
import { execCommand, runCommand } from "./commandLine";

/** The arguments that a real shell hands to majordomus. */
function argumentsOf(line: string): string[] {
  const script = `majordomus() { printf '%s\\0' "$@"; }; ${line}`;
  return execFileSync("sh", ["-c", script], { encoding: "utf8" }).split("\0").slice(0, -1);
}

test.each([`a "b" 'c' $HOME; *`, "", "~", "`id` $(id)", "\\", "#x", "a=b", "{a,b}", "!!", "žluť 😀"])(
  "the value %j passes through a shell unchanged",
  (value) => {
    expect(argumentsOf(runCommand("command.test", { value }))).toEqual(["run", "test", `value=${value}`]);
  },
);

test("plain values are not quoted, and integers are not rounded", () => {
  const input = parseJson(`{"package":"./...","seed":9007199254740993,"race":true}`);
  expect(runCommand("command.test", input)).toBe(
    "majordomus run test package=./... seed=9007199254740993 race=true",
  );
});

test.each([[{ paths: ["it's"] }], [{ text: "a\r\nb" }], [{ "--url": "x" }], [{ nothing: null }]])(
  "%j goes as JSON",
  (input) => {
    expect(argumentsOf(runCommand("a.b", input))).toEqual(["run", "a.b", "--input", JSON.stringify(input)]);
  },
);

test("a reported argv passes through a shell unchanged, after its variant", () => {
  const argv = ["sh", "-c", "echo 'a'\necho $HOME", "", "--variant"];
  expect(argumentsOf(execCommand("exec", { argv }, "linux"))).toEqual([
    "exec",
    "--variant",
    "linux",
    "--",
    ...argv,
  ]);
});
