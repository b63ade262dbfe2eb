import { expect, test } from "vitest";
import { readPdf } from "../../lib/files/readers/pdf-text.ts";

const stream = (content: string) => `<< /Length ${content.length} >>\nstream\n${content}\nendstream`;

/** One page. `objects` are numbered from 5; the first is the font F2. PDF.js finds objects without a table of them. */
async function read(content: string, { page = "", objects = [] as string[] } = {}) {
  const fonts = "/F1 << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> /F2 5 0 R";
  const all = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    "<< /Type /Pages /Count 1 /Kids [3 0 R] >>",
    `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 4 0 R /Resources << /Font << ${fonts} >> >> ${page} >>`,
    stream(content),
    ...objects,
  ];
  const body = all.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join("");
  return readPdf(Buffer.from(`%PDF-1.7\n${body}trailer\n<< /Root 1 0 R >>\n%%EOF\n`, "latin1"));
}

const at = (x: number, y: number, text: string, font = "F1 10") => `BT /${font} Tf ${x} ${y} Td (${text}) Tj ET\n`;

/** A font in which "a", "b", "c"… stand for these texts. */
function fontOf(glyphs: string[]) {
  const hex = (text: string) => Buffer.from(text, "utf16le").swap16().toString("hex");
  const pairs = glyphs.map((glyph, index) => `<${(97 + index).toString(16)}> <${hex(glyph)}>`).join(" ");
  const map = `begincmap 1 begincodespacerange <00> <ff> endcodespacerange ${glyphs.length} beginbfchar ${pairs} endbfchar endcmap`;
  return ["<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /ToUnicode 6 0 R >>", stream(map)];
}

test("a form's values stand beside their labels, and comments follow the page", async () => {
  const page = `/Annots [
    << /Subtype /Widget /FT /Tx /T (town) /V (Tartu) /Rect [85 695 200 712] >>
    << /Subtype /Widget /FT /Btn /T (post) /V /Yes /AS /Yes /AP << /N << /Yes 5 0 R >> >> /Rect [36 678 46 688] >>
    << /Subtype /Widget /FT /Ch /T (size) /V (m) /Opt [[(m) (Medium)]] /Rect [50 600 200 615] >>
    << /Subtype /Text /T (Mari) /Contents (Check the street.) /Rect [300 700 320 720] >> ]`;
  const { text } = await read(at(50, 700, "Town:") + at(50, 680, "By post"), { page, objects: [stream("")] });
  expect(text).toBe("Town: [town: Tartu]\n[x] By post\n[size: Medium]\n[Comment by Mari: Check the street.]");
});

test.each([
  ["smaller", "(1,200) Tj /F1 6 Tf 4 Ts (3) Tj /F1 10 Tf 0 Ts ( seats) Tj", "1,200³ seats"],
  ["of the same size", "(10) Tj 4 Ts (6) Tj", "10⁶"],
  ["lowered", "(H) Tj /F1 6 Tf -2 Ts (2) Tj /F1 10 Tf 0 Ts (O) Tj", "H₂O"],
])("a mark that is %s is no digit of its neighbour", async (_, shown, text) => {
  expect((await read(`BT /F1 10 Tf 50 700 Td ${shown} ET`)).text).toBe(text);
});

test("a table keeps its empty cells, its wrapped cells and its numbers set to the right", async () => {
  const rows = [
    at(50, 700, "Item") + at(150, 700, "In") + at(250, 700, "Out"),
    at(50, 680, "Nails") + at(300, 680, "7"),
    at(50, 660, "Long") + at(50, 648, "screws") + at(200, 660, "12"),
    at(200, 630, "5"),
    at(50, 610, "Notes"),
  ];
  expect((await read(rows.join(""))).text).toBe(
    "| Item | In | Out |\n| Nails |  | 7 |\n| Long screws | 12 |  |\n|  | 5 |  |\nNotes",
  );
});

test("one column is read before the next, also on a page that is turned", async () => {
  const columns = at(50, 500, "One") + at(50, 488, "two") + at(300, 500, "three") + at(300, 488, "four");
  for (const turn of ["", "0 1 -1 0 600 0 cm "])
    expect((await read(turn + columns)).text).toBe("One\ntwo\nthree\nfour");
});

test("Japanese in a standard CMap is read", async () => {
  const system = "/CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >>";
  const inner = `<< /Type /Font /Subtype /CIDFontType0 /BaseFont /Mincho ${system} /FontDescriptor << /FontName /Mincho /Flags 4 >> >>`;
  const objects = [
    `<< /Type /Font /Subtype /Type0 /BaseFont /Mincho /Encoding /90ms-RKSJ-H /DescendantFonts [${inner}] >>`,
  ];
  expect((await read("BT /F2 10 Tf 50 700 Td <93fa967b8cea> Tj ET", { objects })).text).toBe("日本語");
});

test("Arabic is read from the right, with its ligatures and brackets in order", async () => {
  const objects = fontOf(["س", "لا", "م", "ي", "ا", "(", ")"]);
  // Drawn from the left: the last word first, and each word from its last letter.
  const content = at(50, 700, "cba", "F2 10") + at(74, 700, "fedg", "F2 10");
  expect((await read(content, { objects })).text).toBe("(يا) سلام");
});

test("characters that the font does not name are said to be unread", async () => {
  expect(
    await read(at(50, 700, "Sum") + at(50, 680, "ab", "F2 10"), { objects: fontOf(["\ue001", "\ue002"]) }),
  ).toMatchObject({
    text: "Sum\n��",
    warning: "Some characters on page 1 could not be read.",
  });
});
