import { expect, test } from "vitest";
import { formatJson, parseJson } from "../api/json";
import { fieldsOf, readFields } from "./fields";

/** The JSON that a form of one field sends, or its complaint. */
function submit(schema: string, text?: string, required = false): string {
  const fields = fieldsOf({ properties: { x: parseJson(schema) }, required: required ? ["x"] : [] });
  const { input, errors } = readFields(fields, text === undefined ? {} : { x: text });
  return errors.get("x") ?? formatJson(input);
}

test.each([
  [`{"type":"string"}`, " a\nb ", `{"x":" a\\nb "}`],
  [`{"type":"string"}`, "", `{}`],
  [`{"type":"string","default":"./..."}`, undefined, `{"x":"./..."}`],
  [`{"type":"string","default":"./..."}`, "", `{"x":""}`],
  [`{"type":"string","writeOnly":true,"default":"hunter2"}`, undefined, `{}`],
  [`{"type":"integer"}`, " 9007199254740993 ", `{"x":9007199254740993}`],
  [`{"type":"integer","default":9007199254740993}`, undefined, `{"x":9007199254740993}`],
  [`{"type":"integer"}`, "+007", `{"x":7}`],
  [`{"type":"integer"}`, "1.5", "Enter a whole number."],
  [`{"type":"integer"}`, "0x10", "Enter a whole number."],
  [`{"type":"number"}`, "1.5", `{"x":1.5}`],
  [`{"type":"number"}`, "true", "Enter a number."],
  [`{"type":"boolean"}`, undefined, `{}`],
  [`{"type":"boolean","default":true}`, "false", `{"x":false}`],
  [`{"type":"integer","enum":[1,2],"default":2}`, undefined, `{"x":2}`],
  [`{"type":"string","enum":["1",""]}`, `""`, `{"x":""}`],
  [`{"type":"array","items":{"type":"string"}}`, "a b\r\n\nc\n", `{"x":["a b","c"]}`],
  [`{"type":"object"}`, `{"n": 9007199254740993}`, `{"x":{"n":9007199254740993}}`],
  [`{"type":"object"}`, "{", "Enter valid JSON."],
])("%s with %j gives %s", (schema, text, expected) => {
  expect(submit(schema, text)).toBe(expected);
});

test("a required field must be filled, but an unticked box is false", () => {
  expect(submit(`{"type":"string"}`, undefined, true)).toBe("This is required.");
  expect(submit(`{"type":"boolean"}`, undefined, true)).toBe(`{"x":false}`);
});

test("the caller's checkout is not asked for, but a parameter of that name is", () => {
  expect(fieldsOf({ properties: { checkout: { type: "object", properties: {} } } })).toEqual([]);
  expect(fieldsOf({ properties: { checkout: { type: "string" } } })).toHaveLength(1);
});
