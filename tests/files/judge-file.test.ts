import { zipSync } from "fflate";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { claimOf } from "../../lib/files/new-file.ts";
import { judgeFile } from "../../lib/files/readers/judge-file.ts";
import { decodeText } from "../../lib/util/text-encoding.ts";
import { PNG, pdfOf } from "../chats/samples.ts";

const judge = (bytes: Uint8Array) => judgeFile("sample", bytes, claimOf("ada"));

async function read(bytes: Buffer) {
  const { encoding, extracted } = await judge(bytes);
  return extracted ?? decodeText(bytes, encoding);
}

describe("text", () => {
  const TABLE = "Ort;Miete\r\nKöln;840,25 €\r\nDüsseldorf;910,00 €\r\nMünchen;1.215,00 €\r\n";

  test.each([
    ["utf-8", false],
    ["utf-8", true],
    ["utf-16le", true],
    ["utf-16le", false],
    ["utf-16be", true],
    ["utf-16be", false],
    ["windows-1252", false],
  ] as const)("reads the same in %s (byte order mark: %s)", async (encoding, addBOM) => {
    expect(await read(iconv.encode(TABLE, encoding, { addBOM }))).toBe(TABLE);
  });

  test.each([
    ["windows-1250", "Příští týden přivezeme žluté židle a ještě čtyři stoly."],
    ["windows-1251", "Привет, как дела сегодня?"],
    ["gbk", "姓名,价格\n张三丰,12\n这是一个测试文件"],
    ["big5", "下個星期我們會送來黃色的椅子，還有四張桌子。"],
    ["shift_jis", "氏名,価格\n山田太郎,12\nこれはテスト用のファイルです"],
  ] as const)("%s is read", async (encoding, text) => expect(await read(iconv.encode(text, encoding))).toBe(text));

  test("a guess is said to be one", async () => {
    expect((await judge(Buffer.from("café", "latin1"))).warning).toMatch(/encoding was guessed/);
    expect((await judge(Buffer.from("café"))).warning).toBeUndefined();
  });

  test.each([
    ["a log with a NUL in it", "before the crash\0after it\n"],
    ["source that mentions a PDF's header", 'const magic = "%PDF-1.7";\n'],
    ["SVG", '<svg xmlns="http://www.w3.org/2000/svg"/>'],
  ])("%s is text", async (_, text) => expect(await read(Buffer.from(text))).toBe(text));

  test("text that passes for another format comes with a remedy, which works", async () => {
    for (const text of ["BMW sales, by month\n", "\x1b[31mfailed\x1b[0m\n"]) {
      expect((await judge(Buffer.from(text))).warning).toContain("UTF-8 with BOM");
      expect(await read(Buffer.from(`\ufeff${text}`))).toBe(text);
    }
  });

  test("an accent after a long plain start is read", async () => {
    const text = `${"plain\n".repeat(50_000)}café au lait`;
    expect((await read(Buffer.from(text, "latin1")))?.slice(-12)).toBe("café au lait");
  });

  test("UTF-8 that is cut inside a character is still UTF-8", async () => {
    expect(await read(Buffer.from("日本語の記録").subarray(0, -1))).toBe("日本語の記\ufffd");
    expect((await judge(Buffer.from("日本語の記録").subarray(0, -1))).warning).toMatch(/could not be read/);
  });
});

test("a PDF gives its text by page, and a page that has none as a picture", async () => {
  expect(await judge(pdfOf(["Café menu", "", "Prices"]))).toMatchObject({
    extracted: "[Page 1]\nCafé menu\n\n[Page 2: no text]\n\n[Page 3]\nPrices",
    warning: "Only a model that sees images can read page 2, which is scanned.",
    pictures: { count: 1, pages: [2] },
  });
});

test("the signal ends a reading", async () => {
  const stop = new AbortController();
  const reading = judgeFile("sample", pdfOf(["Text"]), claimOf("ada", stop.signal));
  stop.abort(new Error("Stopped"));
  await expect(reading).rejects.toThrow("Stopped");
});

const key = `<${"ab".repeat(32)}>`;
const LOCK = `/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >> /ID [<00> <00>]`;

test.each([
  ["an empty file", Buffer.alloc(0), /is empty/],
  ["a blank PDF", pdfOf([" "]), /no text in it/],
  ["a locked PDF", pdfOf(["Secret"], LOCK), /password/],
  ["a broken PDF", pdfOf(["Text"]).subarray(0, 60), /damaged PDF/],
  ["half an image", PNG.subarray(0, 40), /damaged or cut off/],
  [
    "a Word document that is cut off",
    Buffer.from("PK\x03\x04\x14\0\x06\0\x08\0\0\0!\0word/document.xml"),
    /is damaged/,
  ],
])("%s is refused, with the reason", async (_, bytes, reason) => {
  await expect(judge(bytes)).rejects.toMatchObject({
    code: "malformed",
    message: expect.stringMatching(reason),
  });
});

const PROGRAM = Buffer.from(Array.from({ length: 500 }, (_, at) => (at * 167) % 256));

test.each([
  ["an iPhone's photo", Buffer.from("\0\0\0\x18ftypheic\0\0\0\0mif1heic"), /^Only code can read.*PNG or JPEG/],
  ["an archive", zipSync({ "notes.txt": Buffer.from("Notes") }), /^Only code can read.*files inside it/],
  ["a program", PROGRAM, /^Only code can read/],
])("%s is kept as bytes, and that is said", async (_, bytes, warning) => {
  expect(await judge(bytes)).toMatchObject({ kind: "binary", warning: expect.stringMatching(warning) });
});

test("bytes that are named as a document, and are none, are refused", async () => {
  await expect(judgeFile("report.docx", PROGRAM, claimOf("ada"))).rejects.toThrow("“report.docx” is damaged");
});
