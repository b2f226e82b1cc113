// JSON whose numbers survive: JSON.parse would round 9007199254740993.
import { isSafeNumber, LosslessNumber, parse, stringify } from "lossless-json";

export function parseJson(text: string): unknown {
  // Fifteen digits always fit, and the browser's parser is far quicker on a page of log.
  if (!/[\d.]{16}/.test(text)) return JSON.parse(text);
  return parse(text, null, (digits) => (isSafeNumber(digits) ? Number(digits) : new LosslessNumber(digits)));
}

export function formatJson(value: unknown, indent?: number): string {
  return stringify(value, null, indent) ?? "null";
}

export function isNumber(value: unknown): boolean {
  return typeof value === "number" || value instanceof LosslessNumber;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isNumber(value);
}

/** A value as a person would type it: a string bare, anything else as JSON. */
export function plainText(value: unknown): string {
  return typeof value === "string" ? value : formatJson(value);
}
