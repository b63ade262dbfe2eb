import { expect, test } from "vitest";
import { readDelimited } from "../../lib/tables/tidy/delimited.ts";
import { tidyTable } from "../../lib/tables/tidy/tidy-table.ts";

function read(text) {
  const { grid, delimiter } = readDelimited(text);
  const { columns, notes } = tidyTable(grid, delimiter === ";" ? "," : ".");
  return {
    values: Object.fromEntries(columns.map(({ name, values }) => [name, values])),
    types: columns.map(({ type }) => type),
    notes: notes.join("\n"),
  };
}

const column = (...values) => read(`key\tx\n${values.map((value) => `k\t${value}`).join("\n")}`);

const CLEAN = "Day,Amount\n2026-03-02,1200.50\n2026-03-31,-34.25\n";

test.each(
  Object.entries({
    "semicolons and German figures": "Day;Amount\r\n02.03.2026;1.200,50\r\n31.03.2026;-34,25\r\n",
    "a title and blank rows": "Till 2026;\n;\nDay;Amount\n02.03.2026;1200,50\n;\n\n31.03.2026;-34,25\n",
    "a title with a comma": "Till, spring\n\nDay,Amount\n2026-03-02,1200.50\n2026-03-31,-34.25",
    "a title as wide as the table": "Exported,2026-04-01\nDay,Amount\n2026-03-02,1200.50\n2026-03-31,-34.25",
    "dollars and brackets": 'Day,Amount\n3/2/2026,"$1,200.50"\n3/31/2026,($34.25)\n',
    "tabs, spaces and euros": "Day\tAmount\r2 Mar 2026\t1\u202f200,50 €\r31-Mar-26\t−34,25 €\r",
    "spaces after commas": 'Day, Amount\n"March 2, 2026", "1,200.50"\n2026/03/31, 34.25-\n',
    "a margin, a total and a footnote":
      ",Day,Amount,\n,2026-03-02,1200.50,\n,2026-03-31,-34.25,\n,Total,1166.25,\n\nBy hand",
    "a row of units": "Day,Amount\n,EUR\n2026-03-02,１２００．５０\n2026-03-31,-34.25",
    "a code fence": `\`\`\`csv\n${CLEAN}\`\`\`\n`,
    "a header on every page": "sep=|\nDay|Amount\n2026-03-02|1'200.50\nDay|Amount\n2026-03-31|-34.25",
  }),
)("a table with %s is the clean one", (_, text) => {
  const { values, types } = read(text);
  expect(values).toEqual({ Day: ["2026-03-02", "2026-03-31"], Amount: ["1200.50", "-34.25"] });
  expect(types).toEqual(["DATE", "DECIMAL(18,2)"]);
});

test("a clean table needs no note, and every row that is left out gets one", () => {
  expect(read(CLEAN).notes).toBe("");
  const { notes } = read(`Till\n\n${CLEAN}Day,Amount\n2026-04-01,1\nTotal,1167.25\n\nBy hand`);
  for (const row of ["1 (“Till”)", "6 (“Day, Amount”)", "8 (“Total, 1167.25”)", "10 (“By hand”)"]) {
    expect(notes).toContain(`row ${row}`);
  }
});

test.each([
  ["00420", "17"],
  ["12345678901234567890", "5"],
  ["+491701234567", "+4930123456"],
  ["1.2.10", "1.3.11"],
  ["12E3", "15E4"],
])("ids such as %s stay as they are", (...ids) => {
  expect(column(...ids)).toMatchObject({ values: { x: ids }, types: ["VARCHAR", "VARCHAR"] });
});

test.each([
  [["1.234", "2.500"], ["1.234", "2.500"], "“1.234” was read as 1.234, but could mean 1234"],
  [["01/02/2024", "03/04/2024"], ["01/02/2024", "03/04/2024"], "could have the day or the month first"],
  [["1", "2", "about 3"], ["1", "2", "about 3"], "row 4 has “about 3”, which is not a number"],
  [["2026-02-28", "2026-02-30"], ["2026-02-28", "2026-02-30"], "“2026-02-30”, which is not a date"],
  [["$5", "€6"], ["$5", "€6"], "mixes units: $, €"],
  [["5", "n/a", "#DIV/0!"], ["5", null, null], "NULL in place of “n/a, #DIV/0!” (2)"],
  [["12.5%", "100%"], ["0.125", "1.00"], "12% is 0.12"],
])("what is doubtful in %j is said", (given, x, note) => {
  expect(column(...given)).toMatchObject({ values: { x }, notes: expect.stringContaining(note) });
});

test("dates that a spreadsheet saved as numbers are pointed out", () => {
  expect(read("Date,n\n46083,46084").notes).toMatch(/^Column “Date” may hold a spreadsheet's day numbers[^\n]*$/);
});

test("other columns settle what one leaves open", () => {
  const { values } = read("a\tb\tc\td\n1.234\t0,5\t01/02/2024\t31/01/2024 1:05 PM");
  expect(values).toEqual({ a: ["1234"], b: ["0.5"], c: ["2024-02-01"], d: ["2024-01-31 13:05:00"] });
});

test.each([
  ["Amount\n12,50\n3", { Amount: ["12.50", "3"] }],
  ["Name\nAda\nBo\nCy, Jr\nDi", { Name: ["Ada", "Bo", "Cy, Jr", "Di"] }],
  ["2026-01-01,5\n2026-01-02,6", { column1: ["2026-01-01", "2026-01-02"], column2: ["5", "6"] }],
  ["town,2024,2025\nUlm,5,6", { town: ["Ulm"], 2024: ["5"], 2025: ["6"] }],
  ["town,2024\nUlm,none yet\nGap,6", { town: ["Ulm", "Gap"], 2024: ["none yet", "6"] }],
  [",n\nUlm,5", { column1: ["Ulm"], n: ["5"] }],
  ["a,A,\nx,y,z", { a: ["x"], A_2: ["y"], column3: ["z"] }],
  ["a,b", { a: [], b: [] }],
  ['a,b\n"two\nlines","say ""hi"""', { a: ["two\nlines"], b: ['say "hi"'] }],
  ['a\tb\n"Big" one\tx\nsmall\ty', { a: ['"Big" one', "small"], b: ["x", "y"] }],
])("%j keeps every value", (text, values) => {
  expect(read(text).values).toEqual(values);
});

test("a row with a value too many is kept and named, and an open quotation mark swallows nothing", () => {
  expect(read("a,b\nx,1\ny,z,2\nw,3").notes).toMatch(/More values than the header.*row 3/);
  expect(() => read('a,b\nx,1\n"y,2\nw,3')).toThrow(/row 3 has a quotation mark/);
});
