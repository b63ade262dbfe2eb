import { Cron } from "croner";

const FIELDS = "minute, hour, day of the month, month and day of the week";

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
    return new Cron(line.trim(), { timezone: timeZone, mode: "5-part", fixedTimeRule: "no-wildcard" })
      .nextRuns(count, new Date(after))
      .map(Number);
  } catch (error) {
    const cause = (error as Error).message.replace(/^Cron\w+: |\.$/g, "");
    throw new Error(`The cron line cannot be read (${cause}). Its fields are ${FIELDS}.`);
  }
}
