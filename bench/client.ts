// A client light enough to share two cores with what it measures.
import { randomUUID } from "node:crypto";
import { request } from "node:http";

export type Exchange = { ended: Promise<void>; leave(): void };

/** `onLines` gets whole lines only. */
export function post(url: string, body: object, onLines: (lines: string) => void = () => {}): Exchange {
  const outgoing = request(url, { method: "POST", headers: { "content-type": "application/json" } });
  const ended = new Promise<void>((resolve, reject) => {
    outgoing.on("error", reject).on("response", (response) => {
      if (response.statusCode !== 200) reject(new Error(`${url} answered ${response.statusCode}.`));
      let unfinished = "";
      response.setEncoding("utf8").on("error", () => {});
      response.on("close", resolve).on("data", (piece: string) => {
        const text = unfinished + piece;
        const cut = text.lastIndexOf("\n") + 1;
        unfinished = text.slice(cut);
        onLines(text.slice(0, cut));
      });
    });
  });
  outgoing.end(JSON.stringify(body));
  return { ended, leave: () => outgoing.destroy() };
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
