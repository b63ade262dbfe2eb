// Rewrites of a tool's JSON Schema for servers that take only a part of it. A call's input is still checked against
// the tool's own schema, so a rewrite may say less, but must allow all that the original does.
import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { isJson, type Json } from "../failure.ts";

export const shortHash = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 6);

const jsonIn = (value: unknown): Json => (isJson(value) ? value : {});
const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const mapValues = (object: unknown, change: (value: unknown) => unknown): Json =>
  Object.fromEntries(Object.entries(jsonIn(object)).map(([key, value]) => [key, change(value)]));

const NOT_AT_THE_ROOT = ["anyOf", "oneOf", "allOf", "$ref", "enum", "const", "not"];

type Fields = { properties: [name: string, schema: unknown][]; required: unknown[] };

/** The fields of an object in all of its variants. `followed` holds the references on the way, which may be circular. */
function fieldsOf(given: unknown, root: Json, followed: string[] = []): Fields {
  const { properties, required, allOf, anyOf, oneOf, $ref } = jsonIn(given);
  const each = (schemas: unknown): Fields[] => listIn(schemas).map((schema) => fieldsOf(schema, root, followed));
  const parts = [{ properties: Object.entries(jsonIn(properties)), required: listIn(required) }, ...each(allOf)];
  if (typeof $ref === "string" && $ref.startsWith("#/") && !followed.includes($ref)) {
    const path = $ref.split("/").slice(1);
    const target = path.reduce<unknown>((schema, key) => jsonIn(schema)[key], root);
    parts.push(fieldsOf(target, root, [...followed, $ref]));
  }
  for (const variants of [each(anyOf), each(oneOf)]) {
    const always = variants[0]?.required.filter((name) => variants.every((other) => other.required.includes(name)));
    parts.push({ properties: variants.flatMap((variant) => variant.properties), required: always ?? [] });
  }
  return { properties: parts.flatMap((part) => part.properties), required: parts.flatMap((part) => part.required) };
}

/** One plain object at the root, as OpenAI and Anthropic insist. What its variants required goes into its description. */
export function withObjectRoot(schema: Json): Json {
  const rest = Object.entries(schema).filter(([keyword]) => !NOT_AT_THE_ROOT.includes(keyword));
  if (rest.length === Object.keys(schema).length) return { properties: {}, ...schema, type: "object" };
  const { properties, required } = fieldsOf(schema, schema);
  const merged = properties.map(([name]) => {
    const all = properties.filter(([other]) => other === name).map(([, property]) => property);
    const distinct = all.filter((one, n) => all.findIndex((other) => isDeepStrictEqual(one, other)) === n);
    return [name, distinct.length === 1 ? distinct[0] : { anyOf: distinct }];
  });
  const choices = [...listIn(schema.anyOf), ...listIn(schema.oneOf)]
    .map((variant) => fieldsOf(variant, schema).required.join(" and "))
    .filter(Boolean);
  const description = `${schema.description ?? ""} Give ${[...new Set(choices)].join(", or ")}.`.trim();
  return {
    ...Object.fromEntries(rest),
    type: "object",
    properties: Object.fromEntries(merged),
    required: [...new Set(required)],
    ...(choices.length > 1 && { description }),
  };
}

/** Anthropic's rule for a property's name. */
const VALID_PROPERTY = /^[\w.-]{1,64}$/;

/** The hash keeps it apart from every other name, in the schema and in free-form input alike. */
const standInFor = (name: string): string => `${name.replace(/\W/g, "").slice(0, 50) || "field"}_${shortHash(name)}`;

/** The schema with valid names for its properties at any depth, and each name that was replaced with its stand-in. */
export function withValidNames(schema: Json): { schema: Json; standIns: Map<string, string> } {
  const standIns = new Map<string, string>();

  function valid(name: string): string {
    if (!VALID_PROPERTY.test(name)) standIns.set(name, standInFor(name));
    return standIns.get(name) ?? name;
  }

  function property([name, given]: [string, unknown]): [string, unknown] {
    const renamed = rename(given);
    if (valid(name) === name) return [name, renamed];
    const description = `Stands for ${JSON.stringify(name)}. ${jsonIn(renamed).description ?? ""}`.trim();
    return [valid(name), { ...jsonIn(renamed), description }];
  }

  function rename(given: unknown): unknown {
    if (Array.isArray(given)) return given.map(rename);
    if (!isJson(given)) return given;
    const entries = Object.entries(given).map(([keyword, value]) => {
      if (keyword === "properties") return [keyword, Object.fromEntries(Object.entries(jsonIn(value)).map(property))];
      if (keyword === "required" && Array.isArray(value)) return [keyword, value.map(String).map(valid)];
      if (keyword === "$defs" || keyword === "definitions") return [keyword, mapValues(value, rename)];
      return [keyword, /^(enum|const|default|examples)$/.test(keyword) ? value : rename(value)];
    });
    return Object.fromEntries(entries);
  }

  return { schema: jsonIn(rename(schema)), standIns };
}

export function withKeysRenamed(value: unknown, names: Map<string, string>): unknown {
  if (Array.isArray(value)) return value.map((item) => withKeysRenamed(item, names));
  if (!isJson(value)) return value;
  const entries = Object.entries(value).map(([key, inner]) => [names.get(key) ?? key, withKeysRenamed(inner, names)]);
  return Object.fromEntries(entries);
}

const PLAIN_KEYWORDS = ["type", "description", "enum", "required", "properties", "items", "anyOf"];

/** Only types, descriptions and choices. */
export function plainSchema(schema: unknown): Json {
  const plain = Object.fromEntries(Object.entries(jsonIn(schema)).filter(([key]) => PLAIN_KEYWORDS.includes(key)));
  const { type, properties, anyOf } = plain;
  if (Array.isArray(type)) plain.type = type.find((name) => name !== "null");
  if (plain.type === "array") plain.items = plainSchema(plain.items);
  if (Array.isArray(anyOf)) plain.anyOf = anyOf.map(plainSchema);
  if (plain.type === "object") plain.properties = mapValues(properties, plainSchema);
  return plain;
}
