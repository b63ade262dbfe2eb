import { scannedPages } from "./pdf-pictures.ts";
import { type PdfReading, readPdf } from "./pdf-text.ts";

export default (data: Uint8Array): Promise<PdfReading> => readPdf(data, (texts) => scannedPages(data, texts));
