import { Worker } from "node:worker_threads";
import { workerFile } from "../../settings/package-root.ts";
import { unlessAborted } from "../../util/unless-aborted.ts";

/** A worker may print any number of times, and then gives one result or one error. */
export type WorkerMessage = { print: string } | { result: string } | { error: string };

/** For work that cannot be interrupted from inside. The thread has ended by the time this settles. */
export async function runWorker(
  name: string,
  input: object,
  { signal, print }: { signal: AbortSignal; print?(text: string): void },
): Promise<string> {
  signal.throwIfAborted();
  const resourceLimits = { maxOldGenerationSizeMb: 512, stackSizeMb: 32 };
  const worker = new Worker(workerFile(name), { workerData: input, resourceLimits, env: {}, execArgv: [] });
  const outcome = new Promise<string>((resolve, reject) => {
    worker.on("message", (message: WorkerMessage) => {
      if ("print" in message) print?.(message.print);
      else if ("result" in message) resolve(message.result);
      else reject(new Error(message.error));
    });
    worker.on("error", reject);
    worker.on("exit", () => reject(new Error("The worker ended without a result.")));
  });
  return unlessAborted(outcome, signal).finally(() => worker.terminate());
}
