// The plain choices of the page, such as "weekdays at 7:30", and the cron lines that they stand for.
export const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

export type Repeat = "hourly" | "daily" | "weekdays" | "weekly" | "monthly";

/** `time` is such as `07:30`, `weekday` counts from Sunday's 0, and `day` is a day of the month, or `L` for its last. */
export type PlainTimes = { repeat: Repeat; time: string; weekday: string; day: string };

export const USUAL_TIMES: PlainTimes = { repeat: "weekdays", time: "07:30", weekday: "1", day: "1" };

/** No 29th to 31st, which some months lack. */
export const DAYS_OF_MONTH = [...Array.from({ length: 28 }, (_, index) => String(index + 1)), "L"];

export function cronOf({ repeat, time, weekday, day }: PlainTimes): string {
  if (repeat === "hourly") return "0 * * * *";
  const [hour, minute] = time.split(":").map(Number);
  const days = { daily: "* * *", weekdays: "* * 1-5", weekly: `* * ${weekday}`, monthly: `${day} * *` };
  return `${minute} ${hour} ${days[repeat]}`;
}

/** `undefined` if no plain choice gives this line. */
export function plainTimesOf(cron: string): PlainTimes | undefined {
  if (cron === cronOf({ ...USUAL_TIMES, repeat: "hourly" })) return { ...USUAL_TIMES, repeat: "hourly" };
  const [, minute, hour, day = "", weekday = ""] = /^(\d\d?) (\d\d?) (\S+) \* (\S+)$/.exec(cron) ?? [];
  if (!minute || !hour) return undefined;
  const values = {
    time: `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}`,
    weekday: /^[0-6]$/.test(weekday) ? weekday : USUAL_TIMES.weekday,
    day: DAYS_OF_MONTH.includes(day) ? day : USUAL_TIMES.day,
  };
  const repeats: Repeat[] = ["daily", "weekdays", "weekly", "monthly"];
  return repeats.map((repeat) => ({ ...values, repeat })).find((times) => cronOf(times) === cron);
}

export function describeCron(cron: string): string {
  const times = plainTimesOf(cron);
  if (!times) return `Cron ${cron}`;
  const { repeat, time, weekday, day } = times;
  if (repeat === "hourly") return "Every hour";
  const days = {
    daily: "Every day",
    weekdays: "Weekdays",
    weekly: `${WEEKDAYS[Number(weekday)]}s`,
    monthly: day === "L" ? "The last day of each month" : `Day ${day} of each month`,
  };
  const clock = new Date(`1970-01-01T${time}Z`).toLocaleTimeString(undefined, { timeStyle: "short", timeZone: "UTC" });
  return `${days[repeat]} at ${clock}`;
}
