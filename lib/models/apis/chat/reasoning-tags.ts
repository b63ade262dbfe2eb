import { REASONING_TAGS } from "../../dialects/dialects.ts";
import type { Kind } from "../../output.ts";

/** How much of the text's end could be the start of the tag. */
function overlap(text: string, tag: string): number {
  let length = Math.min(text.length, tag.length - 1);
  while (length > 0 && !text.endsWith(tag.slice(0, length))) length -= 1;
  return length;
}

/**
 * Parts `<think>…</think>` from the answer, wherever the chunks are cut. Only a tag that opens the reply counts:
 * further on, the model is writing about the tag.
 */
export class ReasoningTags {
  readonly #write: (kind: Kind, text: string) => void;
  #place: "start" | "reasoning" | "answer" = "start";
  #closingTag = "";
  /** Text that may yet turn out to be a tag. */
  #held = "";
  /** The blank lines after a tag are not part of what it sets off. */
  #afterTag = false;

  constructor(write: (kind: Kind, text: string) => void) {
    this.#write = write;
  }

  push(piece: string): void {
    const text = this.#held + piece;
    this.#held = "";
    if (this.#place === "answer") this.#emit("text", text);
    else if (this.#place === "reasoning") this.#inReasoning(text);
    else this.#atStart(text);
  }

  flush(): void {
    if (this.#held.trim()) this.#emit(this.#place === "reasoning" ? "reasoning" : "text", this.#held);
    this.#held = "";
  }

  #atStart(text: string): void {
    const start = text.trimStart();
    const tags = REASONING_TAGS.find(([open]) => start.startsWith(open));
    if (tags) {
      this.#closingTag = tags[1];
      this.#enter("reasoning", start.slice(tags[0].length));
    } else if (REASONING_TAGS.some(([open]) => open.startsWith(start))) this.#held = text;
    else {
      this.#place = "answer";
      this.push(text);
    }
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
    this.#write(kind, text);
  }
}
