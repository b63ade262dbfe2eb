// Cutting a file's text into passages. None crosses a page, so each can be cited by one.
import type { FileRef } from "../../protocol/files.ts";
import { pagesOf } from "../../util/pages.ts";
import { cleanText } from "../../util/text.ts";

export type FileText = Pick<FileRef, "kind"> & { text: string };
export type Passage = { page?: number; text: string };

/** In bytes of UTF-8, which follow how much is said more closely than characters do. About 300 English words. */
const LONGEST_PASSAGE = 2000;

/** Best first: between paragraphs, sentences, lines and words. */
const BREAKS = [/\n\s*\n/g, /[.!?؟।]\s|[。！？]/g, /\n/g, /[\s，、]/g];

/** The best place to end a passage that has room for all of `start`. */
function endIn(start: string): number {
  const from = Math.floor(start.length * 0.6);
  for (const pattern of BREAKS) {
    const last = [...start.slice(from).matchAll(pattern)].at(-1);
    if (last) return from + last.index + last[0].length;
  }
  return start.length;
}

const encoder = new TextEncoder();

function cut(text: string): string[] {
  const pieces: string[] = [];
  let bytesLeft = Buffer.byteLength(text);
  let at = 0;
  while (bytesLeft > LONGEST_PASSAGE) {
    // Near the end the rest is shared out, so that the last passage is no scrap.
    const room = Math.min(LONGEST_PASSAGE, Math.ceil(bytesLeft * 0.6));
    const { read } = encoder.encodeInto(text.slice(at, at + room + 1), new Uint8Array(room));
    const piece = text.slice(at, at + endIn(text.slice(at, at + read)));
    pieces.push(piece);
    at += piece.length;
    bytesLeft -= Buffer.byteLength(piece);
  }
  return [...pieces, text.slice(at)].map((piece) => piece.trim()).filter(Boolean);
}

export function passagesOf({ kind, text }: FileText): Passage[] {
  const pages = kind === "text" ? [] : pagesOf(text);
  // The text of a PDF of one page has no line for it.
  const parts = pages.length > 0 ? pages : [{ number: kind === "pdf" ? 1 : undefined, text }];
  return parts.flatMap((part) => cut(cleanText(part.text)).map((piece) => ({ page: part.number, text: piece })));
}
