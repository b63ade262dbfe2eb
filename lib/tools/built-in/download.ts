import { fetch, type Response } from "undici";
import { type AddressRules, guardedAgent } from "./guarded-agent.ts";

export type Download = { url: string; status: number; contentType: string; bytes: Uint8Array; cut: boolean };
export type DownloadRules = AddressRules & { megabytes: number; redirects: number };

const REDIRECTS = [301, 302, 303, 307, 308];
const HEADERS = {
  "user-agent": "Mozilla/5.0 (compatible; Saywhen)",
  accept: "text/markdown, text/html;q=0.9, */*;q=0.8",
};

/** The limit counts bytes after decompression. */
async function readUpTo(response: Response, limit: number): Promise<Pick<Download, "bytes" | "cut">> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > limit) break;
  }
  return { bytes: Buffer.concat(chunks, Math.min(size, limit)), cut: size > limit };
}

/** Follows redirects itself, so that every hop meets the rule on private addresses. */
export async function download(first: URL, rules: DownloadRules, signal: AbortSignal): Promise<Download> {
  let url = first;
  for (let hop = 0; hop <= rules.redirects; hop++) {
    const dispatcher = await guardedAgent(url, rules, signal);
    try {
      const response = await fetch(url, { dispatcher, signal, headers: HEADERS, redirect: "manual" });
      const { status, headers } = response;
      const location = REDIRECTS.includes(status) && headers.get("location");
      if (!location) {
        const body = await readUpTo(response, Math.floor(rules.megabytes * 2 ** 20));
        return { url: url.href, status, contentType: headers.get("content-type") ?? "", ...body };
      }
      url = new URL(Buffer.from(location, "latin1").toString(), url);
    } catch (error) {
      const cause = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
      throw new Error(`${url.href} could not be fetched: ${cause.message || cause.code}`);
    } finally {
      await dispatcher.destroy();
    }
  }
  throw new Error(`The page redirects more than ${rules.redirects} times.`);
}
