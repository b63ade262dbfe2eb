import { Worker } from "node:worker_threads";
import { workerFile } from "../settings/package-root.ts";

export type PdfReading = { pages: string[] } | { problem: "locked" | "damaged" | "too-complex" };

const TIME_LIMIT_MS = 30_000;
/** Each may take 512 MB, and more would only push each other over the time limit. */
const MOST_AT_ONCE = 4;

let reading = 0;
const waiting: (() => void)[] = [];

/** In a thread of its own, since a PDF can keep a parser busy for ever, and Stop must not wait for that. */
async function readInWorker(bytes: Uint8Array, timeLimitMs: number): Promise<PdfReading> {
  const copy = new Uint8Array(bytes);
  const worker = new Worker(workerFile("pdf"), {
    workerData: copy,
    transferList: [copy.buffer],
    resourceLimits: { maxOldGenerationSizeMb: 512 },
    execArgv: [],
  });
  let timer: NodeJS.Timeout | undefined;
  try {
    return await new Promise<PdfReading>((resolve, reject) => {
      timer = setTimeout(resolve, timeLimitMs, { problem: "too-complex" });
      worker.once("message", resolve);
      worker.once("exit", () => resolve({ problem: "damaged" }));
      worker.on("error", (error: NodeJS.ErrnoException) =>
        error.code === "ERR_WORKER_OUT_OF_MEMORY" ? resolve({ problem: "too-complex" }) : reject(error),
      );
    });
  } finally {
    clearTimeout(timer);
    await worker.terminate();
  }
}

/** The time limit counts from when its turn has come. */
export async function readPdf(bytes: Uint8Array, timeLimitMs = TIME_LIMIT_MS): Promise<PdfReading> {
  if (reading < MOST_AT_ONCE) reading++;
  else await new Promise<void>((resolve) => waiting.push(resolve));
  try {
    return await readInWorker(bytes, timeLimitMs);
  } finally {
    const next = waiting.shift();
    if (next) next();
    else reading--;
  }
}
