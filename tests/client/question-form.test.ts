import { expect, test } from "vitest";
import { answerInWords, fieldsOf, readForm } from "../../lib/client/question-form.ts";

const schema = {
  type: "object",
  required: ["count"],
  properties: {
    note: { type: "string" },
    count: { type: "integer" },
    agreed: { type: "boolean" },
    size: { enum: [1, 2], enumNames: ["Small", "Large"] },
    sides: { type: "array", maxItems: 1, items: { anyOf: [{ const: "r", title: "Rice" }, { const: "s" }] } },
    extra: { type: "object" },
  },
};

function entered(...entries: [field: number, value: string][]) {
  const data = new FormData();
  for (const [field, value] of entries) data.append(String(field), value);
  return data;
}

test("each kind of property gets its kind of field", () => {
  expect(fieldsOf(schema).map(({ kind }) => kind)).toEqual(["text", "number", "boolean", "one", "many", "json"]);
});

test("values keep their types, and empty fields are left out", () => {
  const content = readForm(schema, entered([0, ""], [1, "0"], [3, "1"], [4, "0"], [5, '{"a":1}']));
  expect(content).toEqual({ count: 0, agreed: false, size: 2, sides: ["r"], extra: { a: 1 } });
  expect(readForm({ type: "number" }, entered([0, "1.5"]))).toBe(1.5);
});

test("what the browser cannot check is refused by name", () => {
  expect(() => readForm(schema, entered([4, "0"], [4, "1"]))).toThrow("at most 1 for “sides”");
  expect(() => readForm(schema, entered([5, "{"]))).toThrow("“extra” must be JSON");
});

test("a field that had a default and was cleared says so", () => {
  const properties = { seats: { type: "integer", default: 2 }, note: { type: "string" } };
  expect(readForm({ type: "object", properties }, entered([0, ""], [1, ""]))).toEqual({ seats: null });
});

test("an answer is recorded in the form's words", () => {
  const answer = { note: null, count: 0, agreed: false, size: 2, sides: ["r"] };
  expect(answerInWords({ schema }, answer)).toBe("count: 0\nagreed: No\nsize: Large\nsides: Rice");
});
