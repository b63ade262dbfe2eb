import { Refusal } from "../../protocol/errors.ts";
import { type HeavyJob, runInWorker } from "../../workers/pool.ts";
import type { DocumentReply } from "./documents/document.worker.ts";
import type { Reading } from "./reading.ts";

/** A zip archive, or the container of Office's old formats. */
export const isContainer = (data: Uint8Array): boolean =>
  /^(504b0304|504b0506|d0cf11e0)/.test(Buffer.from(data.subarray(0, 4)).toString("hex"));

/** Reads a container in the pool. `undefined` if it holds no document. Throws a `Refusal` that names the cause. */
export async function judgeDocument(name: string, data: Uint8Array, job: HeavyJob): Promise<Reading | undefined> {
  const reply = await runInWorker<DocumentReply>("document", { name, data }, job);
  if (reply && "code" in reply) throw new Refusal(reply.code, reply.message);
  return reply;
}
