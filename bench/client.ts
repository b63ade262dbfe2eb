// A client light enough to share two cores with what it measures.
import { randomUUID } from "node:crypto";
import { request } from "node:http";
import { createInterface } from "node:readline";

export type Exchange = { ended: Promise<void>; leave(): void };

/** A POST whose reply goes to `onLine`, line by line. */
export function post(url: string, body: object, onLine: (line: string) => void = () => {}): Exchange {
  const json = JSON.stringify(body);
  const sending = request(url, { method: "POST" }).setHeader("content-type", "application/json");
  const ended = new Promise<void>((resolve, reject) => {
    sending.once("error", reject).once("response", (reply) => {
      if (reply.statusCode !== 200) reject(new Error(`${url} answered ${reply.statusCode}.`));
      // A client that leaves sees its own act as an error.
      createInterface({ input: reply })
        .on("line", onLine)
        .on("error", () => {});
      reply.on("error", () => {}).once("close", resolve);
    });
  });
  sending.end(json);
  return { ended, leave: () => sending.destroy() };
}

export function chatBody(id: string, text = id): object {
  return { id, messages: [{ id: randomUUID(), role: "user", parts: [{ type: "text", text }] }] };
}

export function percentile(values: number[], share: number): number {
  const sorted = Float64Array.from(values).sort();
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))] ?? Number.NaN;
}

export async function medianOf(times: number, measure: () => Promise<number>): Promise<number> {
  const values: number[] = [];
  while (values.length < times) values.push(await measure());
  return percentile(values, 0.5);
}
