import { expect, test } from "vitest";
import { cronTimes } from "../../lib/protocol/cron.ts";

const HOUR = 3_600_000;
const clockIn = (timeZone: string) =>
  new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short", timeStyle: "short" }).format;

// A zone, a time that its clocks leave out or repeat, the day on which they do, and when it fires that day.
test.each([
  ["Europe/Berlin", "02:30", "2027-03-28", "03:00"],
  ["Europe/Berlin", "02:30", "2027-10-31", "02:30"],
  ["America/New_York", "02:00", "2027-03-14", "03:00"],
  ["America/New_York", "01:30", "2027-11-07", "01:30"],
  ["Australia/Lord_Howe", "02:15", "2027-10-03", "02:30"],
  ["Australia/Lord_Howe", "01:45", "2027-04-04", "01:45"],
  ["America/Santiago", "00:00", "2024-09-08", "01:00"],
  ["America/Santiago", "23:30", "2024-04-06", "23:30"],
  ["Pacific/Chatham", "03:00", "2027-09-26", "03:45"],
  ["Pacific/Chatham", "03:00", "2027-04-04", "03:00"],
])("in %s, every day at %s fires once on %s, at %s", (zone, time, day, firesAt) => {
  const [hour, minute] = time.split(":").map(Number);
  const line = `${minute} ${hour} * * *`;
  const midday = Date.parse(`${day}T12:00Z`);
  const times = cronTimes(line, zone, midday - 72 * HOUR, 6);
  const shown = times.map(clockIn(zone));
  expect(shown.filter((each) => !each.startsWith(day)).map((each) => each.slice(11))).toEqual(Array(5).fill(time));
  expect(shown).toContain(`${day} ${firesAt}`);
  // The next time is counted from whenever the last firing came, which may be inside the repeated hour.
  const fired = times[shown.indexOf(`${day} ${firesAt}`)]!;
  for (let now = fired - 2 * HOUR; now < fired + 2 * HOUR; now += HOUR / 6) {
    expect(cronTimes(line, zone, now, 1)).toEqual([times.find((each) => each > now)]);
  }
});

test.each([
  ["30 23 * * *", ["2027-03-26 23:30", "2027-03-28 00:00", "2027-03-28 23:30"]],
  ["0 23 * * 6", ["2027-03-28 00:00", "2027-04-03 23:00", "2027-04-10 23:00"]],
  ["0,30 23 27,28 * *", ["2027-03-28 00:00", "2027-03-28 23:00", "2027-03-28 23:30"]],
  ["0 0,23 27,28 * *", ["2027-03-27 00:00", "2027-03-28 00:00", "2027-03-28 23:00"]],
  ["*/30 23 27,28 * *", ["2027-03-28 23:00", "2027-03-28 23:30", "2027-04-27 23:00"]],
])("where the clocks jump from 23:00 to midnight, %s fires at %j", (line, expected) => {
  const times = cronTimes(line, "America/Nuuk", Date.parse("2027-03-26T12:00Z"), 3);
  expect(times.map(clockIn("America/Nuuk"))).toEqual(expected);
  for (const [index, time] of times.slice(0, -1).entries()) {
    expect(cronTimes(line, "America/Nuuk", time - 1, 1)).toEqual([time]);
    expect(cronTimes(line, "America/Nuuk", time, 1)).toEqual([times[index + 1]]);
  }
});

test("a list of times is neither skipped nor doubled either", () => {
  const shown = (after: string) =>
    cronTimes("30 2,14 * * *", "Europe/Berlin", Date.parse(after), 2).map(clockIn("Europe/Berlin"));
  expect(shown("2027-03-27T23:00Z")).toEqual(["2027-03-28 03:00", "2027-03-28 14:30"]);
  expect(shown("2027-10-30T22:00Z")).toEqual(["2027-10-31 02:30", "2027-10-31 14:30"]);
});

test.each(["2027-03-27T22:00Z", "2027-10-30T22:00Z"])("every hour stays an hour apart from %s", (from) => {
  const times = cronTimes("0 * * * *", "Europe/Berlin", Date.parse(from), 6);
  expect(times.map((time) => (time - Date.parse(from)) / HOUR)).toEqual([1, 2, 3, 4, 5, 6]);
});
