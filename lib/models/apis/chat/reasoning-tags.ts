import { REASONING_TAGS } from "../../dialects/wordings.ts";
import type { Kind } from "../../output.ts";
import { CLOSING_TAG, endsReasoning } from "./closing-tag.ts";

/** How much of the text's end could be the start of the tag. */
function overlap(text: string, tag: string): number {
  let length = Math.min(text.length, tag.length - 1);
  while (length > 0 && !text.endsWith(tag.slice(0, length))) length -= 1;
  return length;
}

export type TagReader = {
  write(kind: Kind, text: string): void;
  /** All the text that was written so far has turned out to be reasoning. */
  markAsReasoning(): void;
  /** Whether the model was asked about the closing tag, and so has cause to write it in an answer. */
  isTagTheTopic(): boolean;
};

/**
 * Parts `<think>…</think>` from the answer, wherever the chunks are cut. An opening tag counts only at the start of
 * the reply. A reply without one is `unmarked`: it goes out as text, until a closing tag may show it to be reasoning.
 */
export class ReasoningTags {
  readonly #reader: TagReader;
  #place: "start" | "unmarked" | "reasoning" | "answer" = "start";
  #closingTag = "";
  /** Text that may yet turn out to be a tag. */
  #held = "";
  /** What has gone out while `unmarked`. */
  #unmarked = "";
  #isReasoningElsewhere = false;
  /** The blank lines after a tag are not part of what it sets off. */
  #afterTag = false;

  constructor(reader: TagReader) {
    this.#reader = reader;
  }

  push(piece: string): void {
    const text = this.#held + piece;
    this.#held = "";
    if (this.#place === "answer") this.#emit("text", text);
    else if (this.#place === "unmarked") this.#inUnmarked(text);
    else if (this.#place === "reasoning") this.#inReasoning(text);
    else this.#atStart(text);
  }

  /** The server sets reasoning apart by itself, so a closing tag in the text is only text. */
  reasoningCameElsewhere(): void {
    this.#isReasoningElsewhere = true;
  }

  /** The text is over, or a call follows it. A closing tag that nothing follows ends no reasoning. */
  flush(isCallNext = false): void {
    const held = this.#held;
    this.#held = "";
    if (this.#place !== "unmarked") {
      if (held.trim()) this.#emit(this.#place === "reasoning" ? "reasoning" : "text", held);
    } else if (isCallNext && held.startsWith(CLOSING_TAG)) this.#judge(held.padEnd(CLOSING_TAG.length + 1, "\n"));
    else {
      this.#place = "answer";
      this.#emit("text", held);
    }
  }

  #atStart(text: string): void {
    const start = text.trimStart();
    const tags = REASONING_TAGS.find(([open]) => start.startsWith(open));
    if (tags) {
      this.#closingTag = tags[1];
      this.#enter("reasoning", start.slice(tags[0].length));
    } else if (REASONING_TAGS.some(([open]) => open.startsWith(start))) this.#held = text;
    else {
      this.#place = "unmarked";
      this.push(text);
    }
  }

  #inUnmarked(text: string): void {
    const at = text.indexOf(CLOSING_TAG);
    const end = at >= 0 ? at : text.length - (text.includes("<") ? overlap(text, CLOSING_TAG) : 0);
    const [before, rest] = [text.slice(0, end), text.slice(end)];
    this.#unmarked += before;
    this.#emit("text", before);
    if (at >= 0 && rest.slice(CLOSING_TAG.length).trim()) this.#judge(rest);
    else this.#held = rest;
  }

  /** Only the first closing tag is judged. `text` begins with it. */
  #judge(text: string): void {
    const after = text.slice(CLOSING_TAG.length);
    this.#place = "answer";
    if (this.#isReasoningElsewhere || !endsReasoning(this.#unmarked, after) || this.#reader.isTagTheTopic()) {
      this.#emit("text", text);
      return;
    }
    if (this.#unmarked) this.#reader.markAsReasoning();
    this.#enter("answer", after);
  }

  #inReasoning(text: string): void {
    const at = text.indexOf(this.#closingTag);
    const end = at >= 0 ? at : text.length - overlap(text, this.#closingTag);
    this.#emit("reasoning", text.slice(0, end));
    if (at >= 0) this.#enter("answer", text.slice(at + this.#closingTag.length));
    else this.#held = text.slice(end);
  }

  #enter(place: "reasoning" | "answer", rest: string): void {
    this.#place = place;
    this.#afterTag = true;
    this.push(rest);
  }

  #emit(kind: Kind, piece: string): void {
    const text = this.#afterTag ? piece.trimStart() : piece;
    if (text === "") return;
    this.#afterTag = false;
    this.#reader.write(kind, text);
  }
}
