import { Cron } from "croner";

const FIELDS = "minute, hour, day of the month, month and day of the week";
const HOUR_MS = 3_600_000;

const nextRuns = (line: string, timezone: string, after: number, count: number): number[] =>
  new Cron(line, { timezone, mode: "5-part", fixedTimeRule: "no-wildcard" })
    .nextRuns(count, new Date(after))
    .map(Number);

/**
 * The moments at which the clocks jump over one of the line's next times. The library fires at those too, but only
 * within the same day, so it skips 23:30 where the clocks go from 23:00 to midnight, as in Greenland.
 */
function jumpsOver(line: string, timeZone: string, after: number, count: number): number[] {
  // A line such as "every ten minutes" follows the clock, and so has no time in a missing hour.
  if (line.split(/\s+/, 2).some((field) => /[*?/]/.test(field))) return [];
  const clock = new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short", timeStyle: "medium" });
  // What the zone's clocks show, counted as if it were UTC, which leaves out no hour.
  const shownAt = (moment: number): number => Date.parse(`${clock.format(moment).replace(" ", "T")}Z`);
  return nextRuns(line, "UTC", shownAt(after), count).flatMap((time) => {
    const dayBefore = time - 24 * HOUR_MS;
    const offset = shownAt(dayBefore) - dayBefore;
    const hourStarts = time - (time % HOUR_MS) - offset;
    return shownAt(hourStarts - 1) < time && time < shownAt(hourStarts) ? [hourStarts] : [];
  });
}

/**
 * The next times of a cron line, in milliseconds since 1970. Throws, in words for a person, if it cannot be read.
 * A time that daylight saving leaves out comes when the clocks have changed, and one that it repeats comes once.
 */
export function cronTimes(line: string, timeZone: string, after: number, count: number): number[] {
  // A sixth field would be seconds, and so more often than once a minute.
  const fields = line.trim().split(/\s+/).length;
  if (fields !== 5 && !/^\s*@\w+\s*$/.test(line)) {
    throw new Error(`A cron line has five fields (${FIELDS}), and this one has ${line.trim() ? fields : "none"}.`);
  }
  try {
    // The library would take such a line for a date.
    if (line.includes(":")) throw new Error("it has a colon");
    const times = [...nextRuns(line.trim(), timeZone, after, count), ...jumpsOver(line.trim(), timeZone, after, count)];
    return [...new Set(times)].sort((a, b) => a - b).slice(0, count);
  } catch (error) {
    const cause = (error as Error).message.replace(/^Cron\w+: |\.$/g, "");
    throw new Error(`The cron line cannot be read (${cause}). Its fields are ${FIELDS}.`);
  }
}
