import type { Worker } from "node:worker_threads";
import fc from "fast-check";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { judgeFile } from "../../lib/files/judge-file.ts";
import { readPdf } from "../../lib/files/pdf-text.ts";
import { decodeText } from "../../lib/files/text-encoding.ts";
import { PNG, pdfOf } from "./samples.ts";

async function read(bytes: Uint8Array) {
  const { encoding, extracted } = await judgeFile("sample", bytes);
  return extracted ?? decodeText(bytes, encoding!);
}

describe("text", () => {
  const TABLE = "Ort;Miete\r\nKöln;840,25 €\r\n“Besançon”;615,00\r\n";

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

  test("any text comes back from UTF-8 and from marked UTF-16", async () => {
    const texts = fc.string({ unit: "grapheme", minLength: 1 });
    const property = fc.asyncProperty(texts, async (text) => {
      expect(await read(Buffer.from(text))).toBe(text);
      expect(await read(Buffer.from(`\ufeff${text}`, "utf16le"))).toBe(text);
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test.each([
    ["a coloured log", "\x1b[31mfailed\x1b[0m\f\n"],
    ["a log with a NUL in it", "before the crash\0after it\n"],
    ["source that mentions a PDF's header", 'const magic = "%PDF-1.7";\n'],
    ["prose that starts like a bitmap", "BMW sales, by month\n"],
    ["SVG", '<svg xmlns="http://www.w3.org/2000/svg"/>'],
  ])("%s is text", async (_, text) => expect(await read(Buffer.from(text))).toBe(text));

  test("an accent after a long plain start decides for Windows-1252", async () => {
    const text = `${"plain\n".repeat(20_000)}café au lait`;
    expect(await read(Buffer.from(text, "latin1"))).toBe(text);
  });

  test("UTF-8 that is cut inside a character is still UTF-8", async () => {
    expect(await read(Buffer.from("日本語の記録").subarray(0, -1))).toBe("日本語の記\ufffd");
    expect(await read(Buffer.from("Müller: 5 €").subarray(0, -1))).toBe("Müller: 5 \ufffd");
  });
});

describe("PDF", () => {
  test("of many at once, all are read, and four at a time", async () => {
    const workers: Worker[] = [];
    let most = 0;
    const count = (worker: Worker) => {
      workers.push(worker);
      most = Math.max(most, workers.filter(({ threadId }) => threadId !== -1).length);
    };
    process.on("worker", count);
    const texts = [..."ABCDEF"];
    const readings = await Promise.all(texts.map((text) => readPdf(pdfOf([text]))));
    process.off("worker", count);
    expect(readings).toEqual(texts.map((text) => ({ pages: [text] })));
    expect(most).toBe(4);
  });

  test("gives its text by page, and says which pages have none", async () => {
    expect(await read(pdfOf(["Café menu", "", "Prices"]))).toBe(
      "[Page 1]\nCafé menu\n\n[Page 2: no text]\n\n[Page 3]\nPrices",
    );
  });

  test("is given up when its time is over", async () => {
    expect(await readPdf(pdfOf(["Text"]), 0)).toEqual({ problem: "too-complex" });
  });
});

test("an image is known by its bytes", async () => {
  expect(await judgeFile("notes.txt", PNG)).toEqual({ kind: "image", mediaType: "image/png" });
});

const key = `<${"ab".repeat(32)}>`;
const LOCK = `/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >> /ID [<00> <00>]`;

test.each([
  ["an empty file", Buffer.alloc(0), /is empty/],
  ["a scan", pdfOf([""]), /no text in it/],
  ["a locked PDF", pdfOf(["Secret"], LOCK), /password/],
  ["a broken PDF", pdfOf(["Text"]).subarray(0, 60), /damaged PDF/],
  ["half an image", PNG.subarray(0, 40), /damaged or cut off/],
  ["a Word document", Buffer.from("PK\x03\x04\x14\0\x06\0\x08\0\0\0!\0word/document.xml"), /Office document/],
  ["an iPhone's photo", Buffer.from("\0\0\0\x18ftypheic\0\0\0\0mif1heic"), /Save it as PNG or JPEG/],
  ["a program", Buffer.from(Array.from({ length: 500 }, (_, at) => (at * 167) % 256)), /is not text/],
  ["Cyrillic in Windows-1251", iconv.encode("Привет, как дела сегодня?", "win1251"), /Save it as UTF-8/],
  ["Chinese in GBK", iconv.encode("姓名,价格\n张三丰,12\n这是一个测试文件", "gbk"), /Save it as UTF-8/],
  [
    "Japanese in Shift JIS",
    iconv.encode("氏名,価格\n山田太郎,12\nこれはテスト用のファイルです", "sjis"),
    /Save it as UTF-8/,
  ],
])("%s is refused, with the reason", async (_, bytes, reason) => {
  await expect(judgeFile("sample", bytes)).rejects.toMatchObject({
    code: "malformed",
    message: expect.stringMatching(reason),
  });
});
