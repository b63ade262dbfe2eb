import { parentPort, workerData } from "node:worker_threads";
import { extractText, getDocumentProxy } from "unpdf";
import type { PdfReading } from "./pdf-text.ts";

async function read(bytes: Uint8Array): Promise<PdfReading> {
  try {
    const { text } = await extractText(await getDocumentProxy(bytes, { verbosity: 0 }));
    return { pages: text };
  } catch (error) {
    return { problem: error instanceof Error && error.name === "PasswordException" ? "locked" : "damaged" };
  }
}

parentPort?.postMessage(await read(workerData as Uint8Array));
