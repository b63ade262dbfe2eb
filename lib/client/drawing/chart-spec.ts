// Reading a Vega-Lite specification, in which data and fields can be at any depth.
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";

export type Spec = Record<string, unknown>;

export const isSpec = (value: unknown): value is Spec =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Models put comments and last commas into JSON. */
export function readSpec(source: string): Spec {
  const errors: ParseError[] = [];
  const spec: unknown = parse(source, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error) {
    const what = printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&");
    const line = source.slice(0, error.offset).split("\n").length;
    throw new Error(`It is not valid JSON: ${what.toLowerCase()} on line ${line}.`);
  }
  if (!isSpec(spec)) throw new Error("It is not a JSON object.");
  return spec;
}

/** Every object in it, apart from the rows of its data. */
export function partsOf(value: unknown): Spec[] {
  if (Array.isArray(value)) return value.flatMap(partsOf);
  if (!isSpec(value)) return [];
  const inner = Object.entries(value).flatMap(([key, part]) =>
    key === "values" || key === "datasets" ? [] : partsOf(part),
  );
  return [value, ...inner];
}

export const dataOf = (spec: Spec): Spec[] =>
  partsOf(spec)
    .map(({ data }) => data)
    .filter(isSpec);

/** Each `data.url`. None if it cannot be read, which drawing it will tell. */
export function addressesIn(source: string): string[] {
  try {
    return [...new Set(dataOf(readSpec(source)).flatMap(({ url }) => (typeof url === "string" ? url : [])))];
  } catch {
    return [];
  }
}
