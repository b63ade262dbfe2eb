import { expect, test } from "vitest";
import { passagesOf } from "../../lib/projects/index/passages.ts";

const textsOf = (text: string) => passagesOf({ kind: "text", text }).map((passage) => passage.text);

test.each(["A sentence ends here. ", "word ", "x", "渡轮晚点。", "😀", "a😀", "line\r\n", "\n"])(
  "a text of %j is cut into whole, bounded passages that hold all of it",
  (unit) => {
    for (const repeats of [0, 1, 501, 2001, 9000]) {
      const passages = textsOf(unit.repeat(repeats));
      expect(passages.join("").replace(/\s/g, "")).toBe(unit.repeat(repeats).replace(/\s/g, ""));
      expect(passages.filter((text) => !text.isWellFormed() || Buffer.byteLength(text) > 2000)).toEqual([]);
    }
  },
);

test("a passage ends with a sentence, and the last is no scrap", () => {
  const passages = textsOf("The tide turns at noon. ".repeat(85));
  expect(passages.map((text) => text.endsWith("noon.") && text.length > 700)).toEqual([true, true]);
});

test("a passage knows its page or slide", () => {
  const slides = "[Slide 1]\nOne\n\n[Slide 2]\n\n[Slide 3]\nThree";
  expect(passagesOf({ kind: "document", text: slides })).toEqual([
    { page: 1, text: "One" },
    { page: 3, text: "Three" },
  ]);
  expect(passagesOf({ kind: "pdf", text: "Alone" })).toEqual([{ page: 1, text: "Alone" }]);
  expect(passagesOf({ kind: "text", text: slides })).toEqual([{ text: slides }]);
});
