// A PDF's pages as pictures, for a model that sees. It keeps a thread busy, so only workers call it.
import type { PDFDocumentProxy, PDFPageProxy } from "pdfjs-dist";
import { mayBeScanned } from "../../util/pages.ts";
import { withPdf } from "./open-pdf.ts";

/** So many go with a message. The model asks for the others. */
const MOST_SCANNED_PAGES = 10;
/** Blank pages take time too. */
const MOST_TRIED = 30;
/** About 135 dots to the inch on A4. Anthropic shrinks anything longer. */
const LONGEST_SIDE = 1568;
/** Room for A3 at 600 dots to the inch. */
const MOST_PIXELS = 80e6;
/** A smaller image is a logo or the like. */
const FEWEST_SCANNED_PIXELS = 400_000;

export type PagePicture = { page: number; jpeg: Uint8Array };

/** What PDF.js makes under Node, with @napi-rs/canvas. */
type Canvas = HTMLCanvasElement & { toBuffer(type: "image/jpeg", quality: number): Buffer };
type CanvasFactory = { create(width: number, height: number): { canvas: Canvas; context: CanvasRenderingContext2D } };

async function draw(document: PDFDocumentProxy, page: PDFPageProxy): Promise<PagePicture & { isBlank: boolean }> {
  const { width, height } = page.getViewport({ scale: 1 });
  const viewport = page.getViewport({ scale: LONGEST_SIDE / Math.max(width, height) });
  const factory = document.canvasFactory as CanvasFactory;
  const { canvas, context } = factory.create(Math.ceil(viewport.width), Math.ceil(viewport.height));
  await page.render({ canvas, viewport }).promise;
  page.cleanup();
  const isBlank = context.getImageData(0, 0, canvas.width, canvas.height).data.every((level) => level === 255);
  return { page: page.pageNumber, jpeg: canvas.toBuffer("image/jpeg", 80), isBlank };
}

async function hasLargeImage(page: PDFPageProxy): Promise<boolean> {
  const { OPS } = await import("pdfjs-dist/legacy/build/pdf.mjs");
  const { fnArray, argsArray } = await page.getOperatorList();
  return fnArray.some((operator, index) => {
    const [image, width, height] = argsArray[index] ?? [];
    if (operator === OPS.paintImageXObject) return width * height >= FEWEST_SCANNED_PIXELS;
    return operator === OPS.paintImageMaskXObject && image.width * image.height >= FEWEST_SCANNED_PIXELS;
  });
}

/** The first pages that show something other than their `texts`. `untried` are later ones that may do so too. */
export async function scannedPages(
  data: Uint8Array,
  texts: string[],
): Promise<{ found: PagePicture[]; untried: number[] }> {
  const untried = texts.flatMap((text, index) => (mayBeScanned(text) ? index + 1 : []));
  const found: PagePicture[] = [];
  if (untried.length === 0) return { found, untried };
  await withPdf(data, MOST_PIXELS, async (document) => {
    async function pictureOf(number: number): Promise<PagePicture | undefined> {
      const page = await document.getPage(number);
      if (texts[number - 1] && !(await hasLargeImage(page))) return undefined;
      const { jpeg, isBlank } = await draw(document, page);
      return isBlank ? undefined : { page: number, jpeg };
    }
    for (let tried = 0; tried < MOST_TRIED && found.length < MOST_SCANNED_PAGES && untried.length > 0; tried++) {
      // One damaged page does not cost the others.
      const picture = await pictureOf(untried.shift() as number).catch(() => undefined);
      if (picture) found.push(picture);
    }
  });
  return { found, untried };
}

export function drawPages({ data, pages }: { data: Uint8Array; pages: number[] }): Promise<PagePicture[]> {
  return withPdf(data, MOST_PIXELS, async (document) => {
    const pictures: PagePicture[] = [];
    for (const number of pages) pictures.push(await draw(document, await document.getPage(number)));
    return pictures;
  });
}
