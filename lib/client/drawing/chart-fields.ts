// Where Vega-Lite would silently draw nothing, or the wrong thing, from a field.
import { read, splitAccessPath } from "vega";
import { dataOf, isSpec, partsOf, type Spec } from "./chart-spec.ts";
import type { ChartData } from "./job.ts";

/** What transforms call their results, unless they are given an `as`. */
const DEFAULT_NAMES = { fold: ["key", "value"], density: ["value", "density"], quantile: ["prob", "value"] };

const strings = (...values: unknown[]): string[] => values.flat().filter((value) => typeof value === "string");

/** Puts the rows of each file in the place of its address, and gives all rows that the chart has. */
export function fillInData(spec: Spec, files: Record<string, ChartData>): Spec[] {
  const sources = dataOf(spec);
  for (const data of sources) {
    if ("url" in data) data.values = files[String(data.url)] ?? [];
    delete data.url;
    if (data.values === undefined) continue;
    const { parse, ...format } = isSpec(data.format) ? data.format : ({} as Spec);
    if (!Array.isArray(data.values)) data.values = [read(data.values as string, format as never)].flat();
    data.format = parse ? { parse } : undefined;
  }
  const named = isSpec(spec.datasets) ? Object.values(spec.datasets) : [];
  return [...sources.map(({ values }) => values), ...named].flat().filter(isSpec);
}

/** Refuses a field that the data lacks. A column such as "Price (excl. VAT)" is kept from being read as a path. */
export function checkFields(spec: Spec, rows: Spec[]): void {
  const parts = partsOf(spec);
  const columns = new Set(rows.flatMap(Object.keys));
  const known = new Set([...columns, ...parts.flatMap((part) => strings(part.as, part.sequence ? "data" : []))]);
  for (const [transform, names] of Object.entries(DEFAULT_NAMES)) {
    if (parts.some((part) => transform in part)) for (const name of names) known.add(name);
  }
  // These make fields whose names are in the data.
  const isOpen = columns.size === 0 || parts.some((part) => "pivot" in part || "regression" in part);
  for (const part of parts) {
    if (typeof part.field === "string" && columns.has(part.field)) part.field = part.field.replace(/[.[\]\\]/g, "\\$&");
    for (const field of isOpen ? [] : strings(part.field, part.fold, part.groupby)) {
      if (field === "*" || known.has(field) || known.has(splitAccessPath(field)[0] ?? "")) continue;
      const names = [...known].slice(0, 40).map((name) => `“${name}”`);
      throw new Error(`The data has no field “${field}”. It has ${names.join(", ")}.`);
    }
  }
}

/** JavaScript reads "2026-03" as midnight in Greenwich, which a chart in America would label February. */
export function keepDatesLocal(spec: Spec, rows: Spec[]): void {
  const parts = partsOf(spec);
  const isUtc = (part: Spec): boolean =>
    part.utc === true || part.type === "utc" || /^(binned)?utc/.test(String(part.timeUnit));
  if (parts.some((part) => isUtc(part) || "parse" in part)) return;
  const dated = parts.filter(({ type, timeUnit }) => type === "temporal" || timeUnit);
  for (const field of new Set(strings(...dated.map((part) => part.field)))) {
    for (const row of rows) {
      const [, year, month = "-01", day = "-01"] = /^(\d{4})(-\d\d)?(-\d\d)?$/.exec(String(row[field])) ?? [];
      if (year) row[field] = `${year}${month}${day}T00:00:00`;
    }
  }
}
