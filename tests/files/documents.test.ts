import { CFB, utils, write } from "@e965/xlsx";
import { expect, test } from "vitest";
import { claimOf } from "../../lib/files/new-file.ts";
import { readDocument } from "../../lib/files/readers/documents/read-document.ts";
import { judgeFile } from "../../lib/files/readers/judge-file.ts";
import { pagesOf } from "../../lib/util/pages.ts";
import {
  docxOf,
  epubOf,
  heading,
  openContent,
  openDocumentOf,
  paragraph,
  part,
  relations,
  run,
  zipOf,
} from "./samples.ts";

const textOf = async (bytes: Uint8Array, name = "sample") => (await readDocument(name, bytes))?.extracted;

const CONTRACT =
  "# Terms\n\nPay in [Deleted by Ada: 30][Inserted by Ada: 60] days [Comment by Bo on “days”: Working days?] for 10^12 m";

test("Word's changes, comments, exponents, notes and equations stand in its text", async () => {
  const raised = '<w:vertAlign w:val="superscript"/>';
  const body = `${heading("Terms")}<w:p>${run("Pay in ")}
    <w:del w:author="Ada"><w:r><w:delText>30</w:delText></w:r></w:del><w:ins w:author="Ada">${run("60")}</w:ins>${run(" ")}
    <w:commentRangeStart w:id="1"/>${run("days")}<w:commentRangeEnd w:id="1"/><w:r><w:commentReference w:id="1"/></w:r>
    ${run(" for 10")}${run("1", raised)}${run("2", raised)}${run(" m")}<w:r><w:footnoteReference w:id="2"/></w:r></w:p>
    <w:p><m:oMath><m:f><m:num><m:r><m:t>a</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>${run(" not this", "<w:vanish/>")}</w:p>`;
  const docx = docxOf(body, {
    comments: part("w:comments", `<w:comment w:id="1" w:author="Bo">${paragraph("Working days?")}</w:comment>`),
    footnotes: part("w:footnotes", `<w:footnote w:id="2">${paragraph("Of rope.")}</w:footnote>`),
    header: part("w:hdr", paragraph("Draft")),
  });
  expect(await textOf(docx)).toBe(
    `[Page header: Draft]\n\n${CONTRACT}[^fn2]\n\n$\\frac{a}{2}$ [Hidden text: not this]\n\n[^fn2]: Of rope.`,
  );
});

test("OpenDocument's read the same", async () => {
  const region = (id: string, kind: string, text = "") =>
    `<text:changed-region text:id="${id}"><text:${kind}><office:change-info><dc:creator>Ada</dc:creator></office:change-info>${text}</text:${kind}></text:changed-region>`;
  const body = [
    `<text:tracked-changes>${region("d", "deletion", "<text:p>30</text:p>")}${region("i", "insertion")}</text:tracked-changes>`,
    '<text:h text:outline-level="1">Terms</text:h><text:p>Pay in <text:change text:change-id="d"/>',
    '<text:change-start text:change-id="i"/>60<text:change-end text:change-id="i"/><text:s/>',
    '<office:annotation office:name="c"><dc:creator>Bo</dc:creator><text:p>Working<text:s/>days?</text:p></office:annotation>',
    'days<office:annotation-end office:name="c"/> for 10<text:span text:style-name="up">12</text:span> m</text:p>',
    '<text:p><draw:frame><draw:object xlink:href="./Object 1"/></draw:frame></text:p>',
  ].join("");
  const styles = '<style:style style:name="up"><style:text-properties style:text-position="super 58%"/></style:style>';
  const formula = '<math xmlns="http://www.w3.org/1998/Math/MathML"><mfrac><mi>a</mi><mn>2</mn></mfrac></math>';
  const odt = openDocumentOf("text", openContent("text", body, styles), { "Object 1/content.xml": formula });
  expect(await textOf(odt)).toBe(`${CONTRACT}\n\n$\\frac{a}{2}$`);
});

test("merged and empty cells keep their columns, and no amount is there twice", async () => {
  const cell = (text: string, format = "") => `<w:tc><w:tcPr>${format}</w:tcPr>${paragraph(text)}</w:tc>`;
  const [top, below] = ['<w:vMerge w:val="restart"/>', "<w:vMerge/>"];
  const rows = [
    cell("Port", '<w:gridSpan w:val="2"/>') + cell("Fee"),
    cell("North", top) + cell("") + cell("12", top),
    cell("", below) + cell("A|B") + cell("", below),
  ];
  expect(await textOf(docxOf(`<w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join("")}</w:tbl>`))).toBe(
    "| Port | Port | Fee |\n| --- | --- | --- |\n| North |  | 12 |\n| North | A\\|B | (merged) |",
  );
});

test("slides are numbered in the order of the show, with their notes, comments and charts", async () => {
  const shape = (text: string, placeholder = "") =>
    `<p:sp><p:nvSpPr><p:nvPr>${placeholder}</p:nvPr></p:nvSpPr><p:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:txBody></p:sp>`;
  const slide = (shapes: string, attributes = "", tag = "p:sld") =>
    part(tag, `<p:cSld><p:spTree>${shapes}</p:spTree></p:cSld>`, attributes);
  const values = (kind: string, value: string) =>
    `<c:${kind}Ref><c:${kind}Cache><c:pt idx="0"><c:v>${value}</c:v></c:pt></c:${kind}Cache></c:${kind}Ref>`;
  const series = `<c:ser><c:tx>${values("str", "Trips")}</c:tx><c:cat>${values("str", "May")}</c:cat><c:val>${values("num", "41")}</c:val></c:ser>`;
  const chart =
    '<p:graphicFrame><a:graphic><a:graphicData><c:chart r:id="chart.xml"/></a:graphicData></a:graphic></p:graphicFrame>';
  const pptx = zipOf({
    "_rels/.rels": relations(["officeDocument", "ppt/presentation.xml"]),
    "ppt/presentation.xml": part(
      "p:presentation",
      '<p:sldIdLst><p:sldId id="9" r:id="b.xml"/><p:sldId id="3" r:id="a.xml"/></p:sldIdLst>',
    ),
    "ppt/_rels/presentation.xml.rels": relations(
      ["slide", "a.xml"],
      ["slide", "b.xml"],
      ["commentAuthors", "people.xml"],
    ),
    "ppt/a.xml": slide(chart, 'show="0"'),
    "ppt/_rels/a.xml.rels": relations(["chart", "chart.xml"]),
    "ppt/chart.xml": part(
      "c:chartSpace",
      `<c:chart><c:plotArea><c:barChart>${series}</c:barChart></c:plotArea></c:chart>`,
    ),
    "ppt/b.xml": slide(shape("Ferries", '<p:ph type="title"/>')),
    "ppt/_rels/b.xml.rels": relations(["notesSlide", "notes.xml"], ["comments", "comments.xml"]),
    "ppt/notes.xml": slide(shape("Smile", '<p:ph type="body"/>'), "", "p:notes"),
    "ppt/comments.xml": part("p:cmLst", '<p:cm authorId="0"><p:text>Shorter</p:text></p:cm>'),
    "ppt/people.xml": part("p:cmAuthorLst", '<p:cmAuthor id="0" name="Bo"/>'),
  });
  expect(pagesOf((await textOf(pptx))!)).toMatchObject([
    { kind: "Slide", number: 1, text: "## Ferries\n\n[Comment by Bo: Shorter]\n\nSpeaker notes:\n> Smile" },
    { number: 2, remark: "hidden", text: "[Chart, given as its data]\n\n|  | Trips |\n| --- | --- |\n| May | 41 |" },
  ]);
});

test("an OpenDocument slide has its number, and its chart's data", async () => {
  const row = (...cells: string[]) =>
    `<table:table-row>${cells.map((text) => `<table:table-cell><text:p>${text}</text:p></table:table-cell>`).join("")}</table:table-row>`;
  const chart = openContent(
    "chart",
    `<chart:chart><table:table>${row("Month", "Trips")}${row("May", "41")}</table:table></chart:chart>`,
  );
  const slides = '<draw:page/><draw:page><draw:frame><draw:object xlink:href="./Object 1"/></draw:frame></draw:page>';
  const odp = openDocumentOf("presentation", openContent("presentation", slides), { "Object 1/content.xml": chart });
  expect(await textOf(odp)).toBe(
    "[Slide 1]\n\n[Slide 2]\n\n[Chart, given as its data]\n\n| Month | Trips |\n| --- | --- |\n| May | 41 |",
  );
});

test.each(["xlsx", "ods", "xls"] as const)("every sheet of a workbook is read (%s)", async (bookType) => {
  const book = utils.book_new();
  utils.book_append_sheet(book, utils.aoa_to_sheet([["Fares"], [], ["Boat", null, "Fare"], [null, null, 4.5]]), "May");
  utils.book_append_sheet(book, utils.aoa_to_sheet([["Closed"]]), "June");
  expect(await textOf(write(book, { type: "buffer", bookType }), `fares.${bookType}`)).toBe(
    "[Sheet 1: May]\n\nFares\n\n| Boat | Fare |\n| --- | --- |\n|  | 4.5 |\n\n[Sheet 2: June]\n\n| Closed |\n| --- |",
  );
});

test("a book's chapters come in reading order, and its pictures are said to be left out", async () => {
  const chapters = [
    '<h1>Ebb</h1><p>10<sup>3</sup> <img src="map.png" alt="A map"/></p>',
    '<h1>Flood</h1><ol type="i" start="4"><li>Tide</li></ol>',
  ];
  expect(await judgeFile("book", epubOf(chapters, { "map.png": "png" }), claimOf("ada"))).toEqual({
    kind: "document",
    mediaType: "application/epub+zip",
    extracted: "# Ebb\n\n10^3 [Picture, not shown: A map]\n\n# Flood\n\niv. Tide",
    warning: "Its text is read, but not its picture.",
  });
});

function lockedOfficeFile() {
  const container = CFB.utils.cfb_new();
  for (const stream of ["EncryptionInfo", "EncryptedPackage"])
    CFB.utils.cfb_add(container, stream, Buffer.alloc(64, 7));
  return CFB.write(container, { type: "buffer" });
}

function claimingGigabyte() {
  const zip = Buffer.from(docxOf(paragraph("Small")));
  zip.writeUInt32LE(2 ** 30, zip.indexOf("PK\x01\x02") + 24);
  return zip;
}

const DRM =
  '<encryption><EncryptedData><CipherData><CipherReference URI="0.xhtml"/></CipherData></EncryptedData></encryption>';
const LOCKED_MANIFEST = "<manifest><file-entry><encryption-data/></file-entry></manifest>";

test.each([
  ["an Office file with a password", lockedOfficeFile(), /password/],
  [
    "an OpenDocument file with one",
    openDocumentOf("text", "\x01\x02", { "META-INF/manifest.xml": LOCKED_MANIFEST }),
    /password/,
  ],
  ["a book with DRM", epubOf(["?"], { "META-INF/encryption.xml": DRM }), /DRM/],
  ["half a document", docxOf(paragraph("Text")).subarray(0, 300), /damaged/],
  ["broken XML", docxOf("<w:p><w:r></w:p>"), /damaged/],
  ["an empty document", docxOf("<w:p/>"), /no text/],
  ["an archive that unpacks too far", claimingGigabyte(), /unpacks to more than 200 MB/],
])("%s is refused, with the cause", async (_, bytes, cause) => {
  await expect(judgeFile("report.docx", bytes, claimOf("ada"))).rejects.toMatchObject({
    name: "Refusal",
    message: expect.stringMatching(cause),
  });
});
