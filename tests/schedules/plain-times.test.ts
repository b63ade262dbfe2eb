import { expect, test } from "vitest";
import { cronOf, describeCron, plainTimesOf } from "../../lib/client/schedules/plain-times.ts";

test.each([
  ["30 7 * * 1-5", /^Weekdays at 0?7:30/],
  ["5 0 * * *", /^Every day at (12|00):05/],
  ["0 9 * * 0", /^Sundays at/],
  ["0 9 15 * *", /^Day 15 of each month at/],
  ["0 9 L * *", /^The last day of each month at/],
  ["0 * * * *", /^Every hour$/],
])("%s is a plain choice", (line, words) => {
  expect(cronOf(plainTimesOf(line)!)).toBe(line);
  expect(describeCron(line)).toMatch(words);
});

test.each(["0 9 31 * *", "0 9 1 * 1", "0 9 * 6 *", "0 9 * * 1,3", "*/5 * * * *", "@daily"])("%s stays cron", (line) => {
  expect(describeCron(line)).toBe(`Cron ${line}`);
});
