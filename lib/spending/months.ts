// Days are written as 2026-01-31. They and months are UTC.

export const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

export const firstDayOfMonth = (day: string): string => `${day.slice(0, 7)}-01`;

export function startOfNextMonth(time: number): number {
  const date = new Date(time);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1);
}
