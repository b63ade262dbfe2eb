// Dates and times as people write them, into ISO text.

export type DateOrder = "day first" | "month first";

const MONTHS = "january february march april may june july august september october november december".split(" ");
const TIME = /(?:^|T|,?\s+)(\d{1,2}):([0-5]\d)(:[0-5]\d(?:\.\d{1,9})?)?\s*([ap]m)?\s*(Z|UTC|[-+]\d\d(?::?\d\d)?)?$/i;

const two = (part: string | number): string => String(part).padStart(2, "0");

function isoDay(year = "", month: string | number = "", day = ""): string | undefined {
  // As spreadsheets and POSIX do, roughly: a short year is one of the hundred from 1969 on.
  const fullYear = year.length === 2 ? `${Number(year) < 69 ? 20 : 19}${year}` : year;
  const date = new Date(Date.UTC(Number(fullYear), Number(month) - 1, Number(day)));
  const exists = date.getUTCMonth() === Number(month) - 1 && date.getUTCDate() === Number(day);
  return exists ? `${fullYear}-${two(month)}-${two(day)}` : undefined;
}

const monthNamed = (name = ""): number => MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;

function readDay(text: string, order: DateOrder): string | undefined {
  let parts = /^([1-9]\d{3})([-/.])(\d\d?)\2(\d\d?)$/.exec(text);
  if (parts) return isoDay(parts[1], parts[3], parts[4]);
  // Nobody puts the month first between dots. And 1.2.10 is a version.
  parts = /^(\d\d?)\. ?(\d\d?)\. ?(\d{4})$/.exec(text) ?? /^(\d\d)\.(\d\d)\.(\d\d)$/.exec(text);
  if (parts) return isoDay(parts[3], parts[2], parts[1]);
  parts = /^(\d\d?)([-/])(\d\d?)\2(\d{4}|\d\d)$/.exec(text);
  if (parts) return order === "day first" ? isoDay(parts[4], parts[3], parts[1]) : isoDay(parts[4], parts[1], parts[3]);
  parts = /^(\d\d?)\.?[- ]([a-z]{3,9})\.?[- ](\d{4}|\d\d)$/i.exec(text);
  if (parts) return isoDay(parts[3], monthNamed(parts[2]), parts[1]);
  parts = /^([a-z]{3,9})\.? (\d\d?),? (\d{4})$/i.exec(text);
  return parts ? isoDay(parts[3], monthNamed(parts[1]), parts[2]) : undefined;
}

/** A day, a time of day, or both. */
export function readDate(text: string, order: DateOrder): string | undefined {
  if (text.length > 60) return undefined;
  const time = text.includes(":") ? TIME.exec(text) : null;
  if (!time) return readDay(text, order);
  const [, hours, minutes, seconds = ":00", half, zone = ""] = time;
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  if (Number(hours) > (half ? 12 : 23)) return undefined;
  const clock = `${two(hour)}:${minutes}${seconds}`;
  // 3:45 alone may as well be minutes and seconds, or a score.
  if (time.index === 0) return !zone && (time[3] || half) ? clock : undefined;
  const day = readDay(text.slice(0, time.index), order);
  return day && `${day} ${clock}${zone.replace(/Z|UTC/i, "+00")}`;
}

/** `undefined` for days mixed with times of day. */
export function dateType(dates: (string | null)[]): string | undefined {
  const has = (pattern: RegExp): boolean => dates.some((date) => date !== null && pattern.test(date));
  if (has(/^\d\d:/)) return has(/^\d{4}/) ? undefined : "TIME";
  if (has(/ .*[-+]/)) return "TIMESTAMPTZ";
  return has(/ /) ? "TIMESTAMP" : "DATE";
}
