import { expect, test } from "vitest";
import { citedIn } from "../../lib/protocol/citations.ts";

test.each([
  ["Fees rose [1]. They fell.[2]", [1, 2]],
  ["In 1911[3], at the harbour[4] (see there)[5], Ada's[6] 渡轮[7]", [3, 4, 5, 6, 7]],
  ["Both [1][2] and [3, 4]", [1, 2, 3, 4]],
  ["a[1], grid[0][2], [0], [3](https://example.test) and [x]", []],
  ["`list [1]`, ``a ` [2]``, and a lone ` before [3]", [3]],
  ["```\nlist [1]\n```\n[2]\n~~~\nlist [3]\n~~~\n````\n```\n[4]", [2]],
])("%j cites %j", (text, numbers) => {
  expect([...citedIn(text)]).toEqual(numbers);
});
