// Reading what a client sent, within the limits.
import { messageOf, Refusal } from "../protocol/errors.ts";

function describeSize(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(bytes) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${["bytes", "KB", "MB", "GB"][power]}`;
}

export const tooLarge = (limit: number): Refusal =>
  new Refusal("too-large", `The request is larger than the ${describeSize(limit)} that this server accepts.`);

/** Reads the body piece by piece. It never cancels it, which would close the connection before the refusal is sent. */
function limitedReader(request: Request, limit: number): () => Promise<Uint8Array | undefined> {
  if (Number(request.headers.get("content-length")) > limit) throw tooLarge(limit);
  const reader = request.body?.getReader();
  let size = 0;
  return async () => {
    const piece = (await reader?.read())?.value;
    size += piece?.length ?? 0;
    if (size > limit) throw tooLarge(limit);
    return piece;
  };
}

export function limitedBody(request: Request, limit: number): ReadableStream<Uint8Array> {
  const read = limitedReader(request, limit);
  return new ReadableStream({
    async pull(controller) {
      const piece = await read();
      if (piece) controller.enqueue(piece);
      else controller.close();
    },
  });
}

export async function readText(request: Request, limit: number): Promise<string> {
  const read = limitedReader(request, limit);
  const pieces: Uint8Array[] = [];
  for (let piece = await read(); piece; piece = await read()) pieces.push(piece);
  return new TextDecoder().decode(Buffer.concat(pieces));
}

/** Searched for natively, since a data URL is a string of megabytes. */
function endOfString(json: string, start: number): number {
  for (let at = json.indexOf('"', start + 1); at >= 0; at = json.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (json[at - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return json.length;
}

/** Judged on the text, because parsing megabytes of brackets is itself the harm. */
function nestsDeeperThan(json: string, limit: number): boolean {
  let depth = 0;
  for (let at = 0; at < json.length; at++) {
    const character = json[at];
    if (character === '"') at = endOfString(json, at);
    else if (character === "]" || character === "}") depth--;
    else if ((character === "[" || character === "{") && ++depth > limit) return true;
  }
  return false;
}

export function parseJson(json: string, depth: number): unknown {
  if (nestsDeeperThan(json, depth)) throw new Refusal("malformed", `The JSON is nested more than ${depth} deep.`);
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new Refusal("malformed", `The request is not valid JSON: ${messageOf(error)}`);
  }
}
