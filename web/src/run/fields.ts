// From a JSON Schema to a form's fields, and from what was typed in them back to JSON.
import { formatJson, isObject, parseJson, plainText } from "../api/json";

export interface Field {
  name: string;
  kind: "string" | "text" | "integer" | "number" | "boolean" | "choice" | "list" | "json";
  description?: string;
  required: boolean;
  secret: boolean;
  /** What the field holds at first. Every field holds text; a choice holds its value as JSON. */
  initial: string;
  choices: unknown[];
}

export type Texts = Record<string, string>;

/** The fields of an object's schema, the required ones first. */
export function fieldsOf(schema: unknown): Field[] {
  if (!isObject(schema) || !isObject(schema.properties)) return [];
  const required: unknown[] = Array.isArray(schema.required) ? schema.required : [];
  return Object.entries(schema.properties)
    .filter(([name, property]) => !isCallersCheckout(name, property))
    .map(([name, property]) => fieldOf(name, isObject(property) ? property : {}, required.includes(name)))
    .sort((a, b) => Number(b.required) - Number(a.required));
}

/** The `checkout` object that the CLI sends and a browser cannot. A command's own `checkout` is never an object. */
function isCallersCheckout(name: string, schema: unknown): boolean {
  return name === "checkout" && isObject(schema) && isObject(schema.properties);
}

function fieldOf(name: string, schema: Record<string, unknown>, required: boolean): Field {
  const secret = schema.writeOnly === true;
  const preset = secret ? undefined : schema.default;
  let kind = kindOf(schema);
  // A checkbox cannot say "not given".
  if (kind === "boolean" && (secret || (!required && preset === undefined))) kind = "choice";
  return {
    name,
    kind,
    description: typeof schema.description === "string" ? schema.description : undefined,
    required,
    secret,
    initial: initialText(kind, preset),
    choices: Array.isArray(schema.enum) ? schema.enum : kind === "choice" ? [true, false] : [],
  };
}

function kindOf({
  type,
  items,
  enum: choices,
  default: preset,
  ...schema
}: Record<string, unknown>): Field["kind"] {
  if (Array.isArray(choices)) return "choice";
  if (type === "integer" || type === "number" || type === "boolean") return type;
  if (type === "array" && isObject(items) && items.type === "string") return "list";
  if (type !== "string") return "json";
  const long = schema.contentMediaType !== undefined || Number(schema.maxLength) > 1000;
  return long || (typeof preset === "string" && preset.includes("\n")) ? "text" : "string";
}

function initialText(kind: Field["kind"], preset: unknown): string {
  if (preset === undefined) return kind === "boolean" ? "false" : "";
  if (kind === "list" && Array.isArray(preset)) return preset.join("\n");
  if (kind === "json") return formatJson(preset, 2);
  return kind === "choice" ? formatJson(preset) : plainText(preset);
}

/** The input that the texts stand for, and what is wrong with any of them. The server checks the rest. */
export function readFields(fields: Field[], texts: Texts) {
  const input: Record<string, unknown> = {};
  const errors = new Map<string, string>();
  for (const field of fields) {
    const text = textOf(field, texts);
    const textual = field.kind === "string" || field.kind === "text";
    if ((textual ? text : text.trim()) === "") {
      if (field.required) errors.set(field.name, "This is required.");
      // Emptying a default must not bring it back.
      else if (field.initial && (textual || field.kind === "list")) input[field.name] = textual ? "" : [];
      continue;
    }
    try {
      input[field.name] = valueOf(field.kind, text);
    } catch {
      errors.set(field.name, `Enter ${expectations[field.kind] ?? "valid JSON"}.`);
    }
  }
  return { input, errors };
}

export function textOf({ name, initial }: Field, texts: Texts): string {
  return Object.hasOwn(texts, name) ? (texts[name] ?? "") : initial;
}

const expectations: Partial<Record<Field["kind"], string>> = {
  integer: "a whole number",
  number: "a number",
};

function valueOf(kind: Field["kind"], text: string): unknown {
  if (kind === "string" || kind === "text") return text;
  if (kind === "list") return text.split(/\r?\n/).filter((line) => line.trim() !== "");
  if (kind === "integer") {
    if (!/^[+-]?\d+$/.test(text.trim())) throw new SyntaxError("not an integer");
    return parseJson(BigInt(text).toString());
  }
  if (kind === "number" && !Number.isFinite(Number(text))) throw new SyntaxError("not a number");
  return parseJson(text);
}
