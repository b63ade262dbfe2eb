import { expect, test } from "vitest";
import { findFile, nameIn, versionAt } from "../../lib/client/markdown/file-names.ts";
import { parse } from "../../lib/client/markdown/parse.ts";
import { cellText, numericColumns } from "../../lib/client/markdown/table-cells.ts";
import { delimited } from "../../lib/client/table-text.ts";

const files = ["Q2 plan (2).md", "100%.csv", "Übersicht.pdf", "a#1.md"].map((name) => ({ name }));

test.each([
  ["[the **plan**](Q2 plan (2).md)", "Q2 plan (2).md"],
  ["[the plan](<./Q2 plan (2).md>)", "Q2 plan (2).md"],
  ["[the plan](sandbox:/mnt/data/Q2%20plan%20(2).md)", "Q2 plan (2).md"],
  ["![the plan](/mnt/data/q2 plan (2).md)", "Q2 plan (2).md"],
  ["[the plan](100%.csv)", "100%.csv"],
  ["[the plan](out/Übersicht.pdf#page=2)", "Übersicht.pdf"],
  ["[the plan](a#1.md)", "a#1.md"],
  ["[the plan](https://example.com/100%.csv)", undefined],
  ["[the plan](//example.com/100%.csv)", undefined],
])("%s names %s", (text, expected) => {
  const [link, rest] = parse(`${text} next`)[0].children;
  const name = nameIn(link.href);
  expect([cellText(link), rest.text, name && findFile(files, name)?.name]).toEqual(["the plan", " next", expected]);
});

test("an answer means the version that it began with, or else the first that came", () => {
  const versions = [{ at: 10, file: "first" }, { at: 20, file: "second" }, { at: 30 }, { at: 40, file: "third" }];
  expect([5, 10, 25, 35].map((at) => versionAt(versions, at))).toEqual(["first", "first", "second", "third"]);
});

test("a table's columns of numbers are found, and in a copy all other text stays text", () => {
  const [table] = parse(
    "| Who | Sum | Day |\n|-|-|-|\n| =A1 | **-1,200.50** | 2026-03-01 |\n| -2+3 | – | x |\n| c | $4 | |",
  );
  const [header, ...rows] = table.children.map((row) => row.children.map(cellText));
  const numeric = numericColumns(table);
  expect(numeric).toEqual([false, true, false]);
  expect(delimited({ header, rows, numeric }, ",")).toBe(`Who,Sum,Day\n'=A1,"-1,200.50",2026-03-01\n'-2+3,–,x\nc,$4,`);
});
