import { formatJson, isNumber, isObject, plainText } from "./json";

/** What stands in for a secret input, which is never stored or shown. */
export const masked = "***";

/** Quotes a word so that a POSIX shell passes it on unchanged. */
export function shellQuote(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A command goes by its own name, and any other capability by its id. */
export function shortName(capability: string): string {
  return capability.replace(/^command\./, "");
}

/** The command line that starts a capability with this input. */
export function runCommand(capability: string, input: unknown): string {
  const words = ["majordomus", "run", shellQuote(shortName(capability))];
  const entries = isObject(input) ? Object.entries(input) : [];
  if (entries.every(fitsAnArgument)) {
    words.push(...entries.map(([key, value]) => `${key}=${shellQuote(plainText(value))}`));
  } else {
    words.push("--input", shellQuote(formatJson(input)));
  }
  return words.join(" ");
}

// A control character would not survive being pasted into a terminal; JSON escapes it.
function fitsAnArgument([key, value]: [string, unknown]): boolean {
  if (!/^\w[\w-]*$/.test(key)) return false;
  return typeof value === "string" ? !/\p{Cc}/u.test(value) : typeof value === "boolean" || isNumber(value);
}
