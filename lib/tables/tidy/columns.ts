// Gives a column the type that all of its values have. Where that took a choice, or one value spoils it, a note says so.
import { type DateOrder, dateType, readDate } from "./dates.ts";
import { type GridValue, isFilled, quoted } from "./grid.ts";
import { type DecimalMark, numberType, readAmount } from "./numbers.ts";

/** `values` are text that SQL can cast to `type`. */
export type Column = { name: string; type: string; values: (string | null)[]; notes: string[] };

/** What a file's other values suggest for one that could be read in two ways. */
export type Habits = { mark: DecimalMark; order?: DateOrder };

type Typed = Omit<Column, "name">;
type Read = (value: string | number) => string | undefined;

const NO_VALUE = /^(n\/?a|null|none|nan|[-–—?.]|\\N|#[A-Z/0]+[!?]?)$/i;

const isValue = (value: GridValue): value is string | number => isFilled(value) && !NO_VALUE.test(String(value));

const asNumber =
  (mark: DecimalMark): Read =>
  (value) =>
    readAmount(value, mark)?.digits;
const asDate =
  (order: DateOrder): Read =>
  (value) =>
    readDate(String(value), order);
const asBoolean: Read = (value) => /^(true|false)$/i.exec(String(value))?.[0];

export function kindOf(value: GridValue): "empty" | "number" | "date" | "text" {
  if (!isValue(value)) return "empty";
  if (asNumber(".")(value) ?? asNumber(",")(value)) return "number";
  return (asDate("day first")(value) ?? asDate("month first")(value)) ? "date" : "text";
}

/** `undefined` as soon as one value cannot be read. */
function readAll(values: GridValue[], read: Read): Typed["values"] | undefined {
  const all: Typed["values"] = [];
  // A long column of dates has few different ones.
  const known = new Map<GridValue, string | null>();
  for (const value of values) {
    const result = known.get(value) ?? (isValue(value) ? read(value) : null);
    if (result === undefined) return undefined;
    if (known.size < 5000) known.set(value, result);
    all.push(result);
  }
  return all;
}

/** The habits that the first rows prove. `mark` is the one to go by if they prove none. */
export function habitsOf(columns: GridValue[][], mark: DecimalMark): Habits {
  const starts = columns.map((values) => values.slice(0, 1000));
  function proven<T>(ways: [T, T], reader: (way: T) => Read): T | undefined {
    const fitting = starts.map((values) => ways.filter((way) => readAll(values, reader(way))));
    const [only, ...others] = new Set(fitting.filter((fit) => fit.length === 1).flat());
    return others.length === 0 ? only : undefined;
  }
  return {
    mark: proven<DecimalMark>([".", ","], asNumber) ?? mark,
    order: proven<DateOrder>(["day first", "month first"], asDate),
  };
}

/** The first value that the other way reads differently, if that way fits the whole column too. */
function doubtful(values: GridValue[], chosen: Typed["values"], other: Read): number {
  const alternative = readAll(values, other);
  return alternative ? chosen.findIndex((value, row) => value !== alternative[row]) : -1;
}

const asText = (values: GridValue[], why?: string): Typed => ({
  type: "VARCHAR",
  values: values.map((value) => (isFilled(value) ? String(value) : null)),
  notes: why ? [`stayed text, because ${why}`] : [],
});

function numberColumn(values: GridValue[], { mark }: Habits): Typed | undefined {
  const other = mark === "." ? "," : ".";
  const units = new Set<string>();
  const noteUnit =
    (by: DecimalMark): Read =>
    (value) => {
      const amount = readAmount(value, by);
      if (amount) units.add(amount.unit);
      return amount?.digits;
    };
  const usual = readAll(values, noteUnit(mark));
  const numbers = usual ?? readAll(values, noteUnit(other));
  if (!numbers) return undefined;
  // Among amounts of money a bare number is one too, but beside 12% a bare 5 could be either.
  if (!units.has("%")) units.delete("");
  if (units.size > 1) return asText(values, `it mixes units: ${[...units].map((unit) => unit || "none").join(", ")}.`);
  const notes = [...units].map((unit) => (unit === "%" ? "holds fractions: 12% is 0.12." : `is in ${unit}.`));
  const row = usual ? doubtful(values, usual, asNumber(other)) : -1;
  if (row >= 0) {
    const alternative = asNumber(other)(values[row] ?? "");
    notes.push(`is ambiguous: ${quoted(values[row])} was read as ${numbers[row]}, but could mean ${alternative}.`);
  }
  return { type: numberType(numbers), values: numbers, notes };
}

function dateColumn(values: GridValue[], { order }: Habits): Typed | undefined {
  const other = order === "month first" ? "day first" : "month first";
  const usual = readAll(values, asDate(order ?? "day first"));
  const dates = usual ?? readAll(values, asDate(other));
  const type = dates && dateType(dates);
  if (!dates || !type) return undefined;
  const notes = type === "TIMESTAMPTZ" ? ["is in UTC."] : [];
  const row = usual ? doubtful(values, usual, asDate(other)) : -1;
  if (row >= 0 && !order) {
    const fix = "Once it is known which, strptime reads it, with a format such as '%d/%m/%Y' or '%m/%d/%Y'.";
    return asText(values, `${quoted(values[row])} could have the day or the month first. ${fix}`);
  }
  if (row >= 0) notes.push(`was read ${order}, like the file's other dates: ${quoted(values[row])} is ${dates[row]}.`);
  return { type, values: dates, notes };
}

function booleanColumn(values: GridValue[]): Typed | undefined {
  const booleans = readAll(values, asBoolean);
  return booleans && { type: "BOOLEAN", values: booleans, notes: [] };
}

/** Of a column that is mostly numbers or dates: the value that kept it from being typed. Ids need no excuse. */
function spoiler(values: GridValue[], rowNumbers: number[]): string | undefined {
  const start = values.slice(0, 1000).filter(isValue);
  const readers = [asNumber("."), asNumber(","), asDate("day first"), asDate("month first")];
  const fits = readers.map((read) => start.filter(read).length);
  const best = fits.indexOf(Math.max(...fits));
  if (Math.max(...fits) < start.length / 2) return undefined;
  const row = values.findIndex((value) => isValue(value) && !readers[best]?.(value));
  if (row < 0 || /^\d+$/.test(String(values[row]))) return undefined;
  return `row ${rowNumbers[row]} has ${quoted(values[row])}, which is not a ${best < 2 ? "number" : "date"} like the others.`;
}

export function typeColumn(name: string, values: GridValue[], rowNumbers: number[], habits: Habits): Column {
  const typed = values.some(isValue)
    ? (numberColumn(values, habits) ?? dateColumn(values, habits) ?? booleanColumn(values))
    : undefined;
  const column = typed ?? asText(values, spoiler(values, rowNumbers));
  const isDayNumber = (value: string | null): boolean => value === null || /^[345]\d{4}(\.|$)/.test(value);
  if (typed && /date|datum|fecha/i.test(name) && column.values.every(isDayNumber)) {
    column.notes.push("may hold a spreadsheet's day numbers, which count from date '1899-12-30'.");
  }
  const blanked = values.filter((value, row) => isFilled(value) && column.values[row] === null);
  if (blanked.length > 0)
    column.notes.push(`has NULL in place of ${quoted([...new Set(blanked)])} (${blanked.length}).`);
  return { ...column, name, notes: column.notes.map((note) => `Column ${quoted(name)} ${note}`) };
}
