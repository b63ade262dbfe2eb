// A PDF as text for a model. It keeps a thread busy, so only workers call it.
import type { PDFDocumentProxy, PDFPageProxy } from "pdfjs-dist";
import type { TextItem } from "pdfjs-dist/types/src/display/api.js";
import { pageLine } from "../../util/pages.ts";
import { cleanText } from "../../util/text.ts";
import { withPdf } from "./open-pdf.ts";
import { type Annotation, commentsIn, fieldsIn } from "./pdf-annotations.ts";
import { linesOf, type Piece } from "./pdf-lines.ts";
import type { PagePicture } from "./pdf-pictures.ts";
import { ligatureMender } from "./pdf-right-to-left.ts";
import { withTables } from "./pdf-tables.ts";

export type PdfReading =
  { text: string; warning?: string; scans: PagePicture[] } | { problem: "locked" | "damaged" | "wordless" };

type Scans = { found: PagePicture[]; untried: number[] };

/** What a glyph becomes when its font does not say which character it is. */
const UNKNOWN_GLYPHS = /[^\P{Cc}\n\t]|[\p{Co}\ufffd]/gu;
/** Ligatures, and Arabic letters in the shape of their place in a word. */
const PRESENTATION_FORMS = /[\ufb00-\ufdff\ufe70-\ufefc]+/g;
/** Word takes its bullets from fonts of symbols. */
const SYMBOL_BULLETS = /^\p{Co} /gmu;
const MOST_PAGES_NAMED = 10;

/** Places are measured along the text's own direction, so a page that is turned reads like any other. */
function pieceOf({ str, dir, transform, width, height }: TextItem): Piece {
  const [a, b, c, d, x, y] = transform as [number, number, number, number, number, number];
  const angle = Math.atan2(b, a) - (dir === "ttb" ? Math.PI / 2 : 0);
  const left = x * Math.cos(angle) + y * Math.sin(angle);
  const baseline = y * Math.cos(angle) - x * Math.sin(angle);
  return { text: str, left, right: left + (dir === "ttb" ? height : width), baseline, size: Math.hypot(c, d) };
}

async function pageText(page: PDFPageProxy): Promise<string> {
  // PDF.js would take ligatures apart before it turns right-to-left text round, and so swap their letters.
  const content = await page.getTextContent({ disableNormalization: true });
  const items = content.items.filter((item): item is TextItem => "str" in item && item.str.trim() !== "");
  const mend = items.some(({ dir }) => dir === "rtl") ? await ligatureMender(page) : (text: string): string => text;
  const pieces = items.map((item) => pieceOf({ ...item, str: mend(item.str) }));
  const annotations: Annotation[] = await page.getAnnotations();
  page.cleanup();
  const lines = [...withTables(linesOf(pieces, fieldsIn(annotations))), ...commentsIn(annotations)];
  return lines
    .join("\n")
    .replace(SYMBOL_BULLETS, "• ")
    .replace(PRESENTATION_FORMS, (forms) => forms.normalize("NFKC"));
}

function pagesWhere(pages: string[], test: (page: string, number: number) => boolean): string | undefined {
  const numbers = pages.flatMap((page, index) => (test(page, index + 1) ? [index + 1] : []));
  if (numbers.length < 2) return numbers[0] ? `page ${numbers[0]}` : undefined;
  const more = numbers.length - MOST_PAGES_NAMED;
  return `pages ${numbers.slice(0, MOST_PAGES_NAMED).join(", ")}${more > 0 ? ` and ${more} more` : ""}`;
}

function warningFor(pages: string[], { found, untried }: Scans): string | undefined {
  const isFound = (number: number): boolean => found.some(({ page }) => page === number);
  const scanned = pagesWhere(pages, (_, number) => isFound(number));
  const isLeft = (number: number): boolean => found.length > 0 && number >= (untried[0] ?? Number.POSITIVE_INFINITY);
  const empty = pagesWhere(pages, (page, number) => page === "" && !isFound(number) && !isLeft(number));
  const garbled = pagesWhere(pages, (page) => (page.match(UNKNOWN_GLYPHS)?.length ?? 0) > page.length / 50);
  const sentences = [
    scanned && `Only a model that sees images can read ${scanned}, which ${found.length > 1 ? "are" : "is"} scanned.`,
    scanned && untried.length > 0 && "It has to ask for later scanned pages.",
    empty && `No text could be read on ${empty} (blank, scanned or damaged).`,
    garbled && `Some characters on ${garbled} could not be read.`,
  ];
  return sentences.filter(Boolean).join(" ") || undefined;
}

async function pageTexts(document: PDFDocumentProxy): Promise<string[]> {
  const pages: string[] = [];
  for (let number = 1; number <= document.numPages; number++) {
    // One damaged page does not cost the others.
    pages.push(
      await document
        .getPage(number)
        .then(pageText)
        .catch(() => ""),
    );
  }
  return pages;
}

/** Without `findScans`, only its text is read. */
export async function readPdf(data: Uint8Array, findScans?: (pages: string[]) => Promise<Scans>): Promise<PdfReading> {
  try {
    const pages = await withPdf(data, 0, pageTexts);
    const scans = (await findScans?.(pages)) ?? { found: [], untried: [] };
    if (scans.found.length === 0 && !pages.some((page) => /[\p{L}\p{N}]/u.test(page))) return { problem: "wordless" };
    const numbered = pages.map((page, index) =>
      page ? `${pageLine("Page", index + 1)}\n${page}` : pageLine("Page", index + 1, "no text"),
    );
    const text = (pages.length > 1 || !pages[0] ? numbered : pages).join("\n\n").replace(UNKNOWN_GLYPHS, "\ufffd");
    return { text: cleanText(text), warning: warningFor(pages, scans), scans: scans.found };
  } catch (error) {
    return { problem: error instanceof Error && error.name === "PasswordException" ? "locked" : "damaged" };
  }
}
