// Budgets and usage go by months and days in UTC, so dates are written in UTC too. A month is "2026-03".

export const monthOf = (time: number): string => new Date(time).toISOString().slice(0, 7);

/** The month `by` months later. */
export function shiftMonth(month: string, by: number): string {
  const first = new Date(month);
  return monthOf(first.setUTCMonth(first.getUTCMonth() + by));
}

/** Each as "2026-03-01". */
export function daysOf(month: string): string[] {
  const length = new Date(Date.parse(shiftMonth(month, 1)) - 1).getUTCDate();
  return Array.from({ length }, (_, index) => `${month}-${String(index + 1).padStart(2, "0")}`);
}

export const formatMonth = (month: string): string =>
  new Date(month).toLocaleDateString(undefined, { month: "long", year: "numeric", timeZone: "UTC" });

export const formatDay = (day: string): string =>
  new Date(day).toLocaleDateString(undefined, { month: "short", day: "numeric", timeZone: "UTC" });
