import fc from "fast-check";
import { expect, test } from "vitest";
import { type DiffRow, diffTexts, stretchesOf } from "../../lib/client/files/diff-rows.ts";
import { draftReader } from "../../lib/client/files/draft-reader.ts";

const lineOf = ({ spans }: DiffRow) => spans.map(({ text }) => text).join("");
const asText = (lines: string[]) => lines.map((line) => `${line}\n`).join("");

test("a diff's rows hold both texts, line for line", () => {
  const lines = fc.array(fc.constantFrom("", "one two", "one three", " one  two", "🙂 four"));
  const holdsBoth = fc.property(lines, lines, (before, after) => {
    const { rows } = diffTexts(asText(before), asText(after))!;
    expect(rows.filter(({ kind }) => kind !== "added").map(lineOf)).toEqual(before);
    expect(rows.filter(({ kind }) => kind !== "removed").map(lineOf)).toEqual(after);
  });
  fc.assert(holdsBoth, { seed: 1 });
});

test("the words that changed are marked, and lines far from them fold", () => {
  const around = (line: string) => asText([..."abcdef", line, "g"]);
  const { rows, added, removed } = diffTexts(around("We open on Monday."), around("We open on Friday."))!;
  expect([added, removed]).toEqual([1, 1]);
  expect(rows.flatMap(({ spans }) => spans.flatMap(({ text, changed }) => (changed ? text : [])))).toEqual([
    "Monday",
    "Friday",
  ]);
  expect(stretchesOf(rows).map(({ far, rows }) => [far, rows.length])).toEqual([
    [true, 4],
    [false, 5],
  ]);
});

test("how lines end is no difference, and a long new file is no trouble", () => {
  expect(diffTexts("a\r\nb", "a\nb\n")).toMatchObject({ added: 0, removed: 0 });
  expect(diffTexts("", "line\n".repeat(50_000))).toMatchObject({ added: 50_000, removed: 0 });
});

test("a draft grows rightly wherever its JSON is cut, and has no half name", () => {
  const content = 'A "quote",\na 🙂, a \\ and é';
  const plain = JSON.stringify({ content, name: "a.md" });
  for (const json of [plain, plain.replace("🙂", "\\ud83d\\ude42")]) {
    const read = draftReader();
    for (let end = 0; end < json.length; end++) {
      const fields = read(json.slice(0, end));
      expect(content.startsWith(fields.content ?? "")).toBe(true);
      expect([undefined, "a.md"]).toContain(fields.name);
    }
    expect(read(json)).toEqual({ content, name: "a.md" });
  }
});
