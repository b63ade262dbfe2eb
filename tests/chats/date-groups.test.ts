import { expect, test } from "vitest";
import { dateGroupOf } from "../../lib/client/date-groups.ts";

const NOW = new Date(2025, 2, 31, 0, 30);

test.each([
  [new Date(2025, 2, 31, 9), "Today"],
  [new Date(2025, 2, 31, 0, 0), "Today"],
  [new Date(2025, 2, 30, 23, 59), "Yesterday"],
  [new Date(2025, 2, 30, 0, 0), "Yesterday"],
  [new Date(2025, 2, 24), "Previous 7 days"],
  [new Date(2025, 2, 1), "Previous 30 days"],
  [new Date(2025, 1, 28), "February"],
  [new Date(2024, 11, 31), "2024"],
])("%s is under %s", (date, group) => expect(dateGroupOf(date.getTime(), NOW)).toBe(group));
