// An MCP server's question comes with a flat JSON Schema. This turns it into fields, and what was entered into content.
import type { JSONSchema7, JSONSchema7Definition, JSONValue } from "@ai-sdk/provider";
import type { Question } from "../protocol/receipt.ts";

export type Choice = { value: JSONValue; label: string };

export type FormField = { name: string; label: string; required: boolean; schema: JSONSchema7 } & (
  | { kind: "text" | "number" | "boolean" | "json" }
  | { kind: "one" | "many"; choices: Choice[] }
);

const asSchema = (definition: JSONSchema7Definition | JSONSchema7Definition[] | undefined): JSONSchema7 =>
  typeof definition === "object" && !Array.isArray(definition) ? definition : {};

function choicesOf(schema: JSONSchema7 & { enumNames?: string[] }): Choice[] | undefined {
  if (schema.enum) return schema.enum.map((value, at) => ({ value, label: schema.enumNames?.[at] ?? String(value) }));
  const options = (schema.oneOf ?? schema.anyOf)?.map(asSchema);
  if (!options?.every((option) => option.const !== undefined)) return undefined;
  return options.map((option) => ({ value: option.const ?? null, label: option.title ?? String(option.const) }));
}

function toField(name: string, schema: JSONSchema7, required: boolean): FormField {
  const base = { name, label: schema.title ?? name, required, schema };
  const type = [schema.type].flat().find((candidate) => candidate !== "null");
  const choices = choicesOf(type === "array" ? asSchema(schema.items) : schema);
  if (choices) return { ...base, kind: type === "array" ? "many" : "one", choices };
  if (type === "number" || type === "integer") return { ...base, kind: "number" };
  if (type === "array" || type === "object") return { ...base, kind: "json" };
  return { ...base, kind: type === "boolean" ? "boolean" : "text" };
}

const isForm = (schema: JSONSchema7): boolean => schema.type === "object" || schema.properties !== undefined;

export function fieldsOf(schema: JSONSchema7): FormField[] {
  if (!isForm(schema)) return [toField("Answer", schema, true)];
  return Object.entries(schema.properties ?? {}).map(([name, property]) =>
    toField(name, asSchema(property), schema.required?.includes(name) ?? false),
  );
}

/** A choice is entered as its index. A field that is left empty is left out. */
function readField(field: FormField, entries: string[]): JSONValue | undefined {
  const [entry] = entries;
  if (field.kind === "boolean") return entry !== undefined;
  if (field.kind === "many") {
    if (entries.length === 0 && !field.required) return undefined;
    const { minItems = 0, maxItems = Number.POSITIVE_INFINITY } = field.schema;
    if (entries.length < minItems) throw new Error(`Choose at least ${minItems} for “${field.label}”.`);
    if (entries.length > maxItems) throw new Error(`Choose at most ${maxItems} for “${field.label}”.`);
    return entries.map((index) => field.choices[Number(index)]?.value ?? null);
  }
  if (!entry) return undefined;
  if (field.kind === "one") return field.choices[Number(entry)]?.value;
  if (field.kind === "number") return Number(entry);
  if (field.kind === "text") return field.schema.format === "date-time" ? new Date(entry).toISOString() : entry;
  try {
    return JSON.parse(entry);
  } catch {
    throw new Error(`“${field.label}” must be JSON.`);
  }
}

/** The form's controls are named by their field's index. Throws an error that says what to correct. */
export function readForm(schema: JSONSchema7, data: FormData): JSONValue {
  const values = fieldsOf(schema).map((field, at) => {
    const value = readField(field, data.getAll(String(at)).map(String));
    // Left out, a field would take its default. `null` says that it was cleared.
    return [field.name, value === undefined && field.schema.default !== undefined ? null : value] as const;
  });
  return isForm(schema)
    ? Object.fromEntries(values.filter(([, value]) => value !== undefined))
    : (values[0]?.[1] ?? null);
}

function valueInWords(value: JSONValue, field?: FormField): string {
  const choice = field && "choices" in field ? field.choices.find((other) => other.value === value) : undefined;
  if (choice) return choice.label;
  if (Array.isArray(value)) return value.map((item) => valueInWords(item, field)).join(", ");
  if (typeof value === "boolean") return value ? "Yes" : "No";
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** A form's answer has a line for each field that was filled in, in the words that the form used. */
export function answerInWords({ schema }: Question, answer: JSONValue): string {
  const fields = schema ? fieldsOf(schema) : [];
  if (!schema || !isForm(schema)) return valueInWords(answer, fields[0]);
  const lines = Object.entries(answer ?? {}).flatMap(([name, value]) => {
    const field = fields.find((other) => other.name === name);
    return value === null ? [] : `${field?.label ?? name}: ${valueInWords(value, field)}`;
  });
  return lines.join("\n") || "Yes, with nothing filled in";
}
