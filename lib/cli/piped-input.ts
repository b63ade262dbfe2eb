import { once } from "node:events";
import { fstatSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { decodeText } from "../util/text-encoding.ts";
import { UsageError } from "./command.ts";

const PATIENCE_MS = 500;

/**
 * What was piped or redirected in. A shell's pipe is awaited however slow it is. A socket is what `spawn` and `ssh`
 * leave open without meaning to write, so unless it is `needed` it gets only a moment to begin.
 */
export async function pipedInput(needed: boolean): Promise<string> {
  if (process.stdin.isTTY) return "";
  if (!needed && fstatSync(0).isSocket()) {
    const began = await Promise.race([once(process.stdin, "readable"), sleep(PATIENCE_MS)]);
    if (!began) return "";
  }
  const bytes = await buffer(process.stdin);
  if (bytes.length === 0) return "";
  const text = decodeText(bytes);
  if (text === undefined)
    throw new UsageError("The piped input is not text, or is full of colour codes. Attach a file with --file.");
  return text;
}
