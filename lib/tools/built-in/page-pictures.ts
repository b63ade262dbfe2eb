// A PDF's pages for a model to look at. They become files of the chat, which is how a call's images are kept.
import { buffer } from "node:stream/consumers";
import type { PagePicture } from "../../files/readers/pdf-pictures.ts";
import type { FileRef } from "../../protocol/files.ts";
import { mayBeScanned, type Page } from "../../util/pages.ts";
import { IMAGE_TOKENS } from "../../util/tokens.ts";
import { runInWorker } from "../../workers/pool.ts";
import type { ToolContext, ToolResult } from "../tool.ts";
import { partTokens } from "./parts.ts";

const MOST_AT_ONCE = 5;

/** The first of `pages`, and while they are scanned, as many after it as there is room for. */
export async function showPages(file: FileRef, pages: Page[], context: ToolContext): Promise<ToolResult> {
  const { files, userId, signal, contextTokens } = context;
  const next = pages.slice(0, Math.min(MOST_AT_ONCE, Math.ceil(partTokens(contextTokens) / IMAGE_TOKENS)));
  const end = next.findIndex(({ text }) => !mayBeScanned(text));
  const shown = end < 0 ? next : next.slice(0, Math.max(1, end));
  const input = {
    data: await buffer((await files.bytes(file.name)) as AsyncIterable<Uint8Array>),
    pages: shown.map(({ number }) => number),
  };
  const pictures = await runInWorker<PagePicture[]>("pdf-pictures", input, {
    userId,
    signal,
    priority: "tool",
    seconds: 60,
  });
  const written: FileRef[] = [];
  for (const { page, jpeg } of pictures)
    written.push(await files.write(`${file.name}, page ${page}.jpg`, jpeg, { isResult: true }));
  const following = pages[shown.length];
  const lines = [
    ...shown.map(({ number, text }) => `Page ${number} is given as a picture.${text && ` Its text:\n${text}`}`),
    following ? `[Read on with page ${following.number}.]` : "[That is the last page.]",
  ];
  return { output: lines.join("\n"), files: written };
}
