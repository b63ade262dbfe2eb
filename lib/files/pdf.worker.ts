import { parentPort, workerData } from "node:worker_threads";
// Held at 1.7: later releases need Node 22.
import { extractText, getDocumentProxy, getResolvedPDFJS } from "unpdf";
import type { PdfReading } from "./pdf-text.ts";

async function read(bytes: Uint8Array): Promise<PdfReading> {
  try {
    const { text } = await extractText(await getDocumentProxy(bytes, { verbosity: 0 }));
    return { pages: text };
  } catch (error) {
    return { problem: error instanceof Error && error.name === "PasswordException" ? "locked" : "damaged" };
  }
}

// Apart, so that a reader which cannot load is the server's error and not called a damaged file.
await getResolvedPDFJS();
parentPort?.postMessage(await read(workerData as Uint8Array));
