// Moments as the person's own clock shows them.
export const ownZone = (): string => new Intl.DateTimeFormat().resolvedOptions().timeZone;

export function formatMoment(at: number): string {
  const year = new Date(at).getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  const day = { weekday: "short", day: "numeric", month: "short", year } as const;
  return new Date(at).toLocaleString(undefined, { ...day, hour: "numeric", minute: "2-digit" });
}

/** The value of a `datetime-local` field. */
export const asFieldValue = (at: number): string =>
  new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
