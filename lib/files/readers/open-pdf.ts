import { createRequire } from "node:module";
import { dirname } from "node:path";
import type { PDFDocumentProxy } from "pdfjs-dist";

/** Images of more than `mostPixels` are passed over, and not decoded. */
export async function withPdf<T>(
  data: Uint8Array,
  mostPixels: number,
  work: (document: PDFDocumentProxy) => Promise<T>,
): Promise<T> {
  // Held at 5.6: later releases need Node 22.
  const { getDocument } = await import("pdfjs-dist/legacy/build/pdf.mjs");
  const folder = dirname(createRequire(import.meta.url).resolve("pdfjs-dist/package.json"));
  const task = getDocument({
    data: new Uint8Array(data),
    // Chinese, Japanese and Korean fonts often name one of these tables, and bring none of their own.
    cMapUrl: `${folder}/cmaps/`,
    standardFontDataUrl: `${folder}/standard_fonts/`,
    // Its decoders of JBIG2 and JPEG 2000, which scanners write.
    wasmUrl: `${folder}/wasm/`,
    isEvalSupported: false,
    maxImageSize: mostPixels,
    verbosity: 0,
  });
  try {
    return await work(await task.promise);
  } finally {
    await task.destroy();
  }
}
