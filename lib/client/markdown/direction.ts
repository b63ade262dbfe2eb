import type { Node } from "./tree.ts";

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;
const WORD = /\p{sc=Han}|\p{L}[\p{L}\p{M}]*/gu;
/** Enough to judge by, so that a growing block is not read again from end to end. */
const SAMPLE = 400;

/** Code, formulas and addresses are Latin in every language, and so say nothing. */
function proseOf(nodes: Node[]): string {
  let prose = "";
  for (const node of nodes) {
    if (prose.length > SAMPLE) break;
    prose += ` ${node.type === "text" ? node.text.slice(0, SAMPLE).replace(/https?:\S+/g, "") : proseOf(node.children)}`;
  }
  return prose;
}

/**
 * The direction of most of a block's words, or nothing if it has none. `dir="auto"` goes by the first letter, and
 * so fails a Hebrew sentence that opens with "React".
 */
export function directionOf(block: Node): "rtl" | "ltr" | undefined {
  const prose = proseOf(block.children);
  if (!RIGHT_TO_LEFT.test(prose)) return /\p{L}/u.test(prose) ? "ltr" : undefined;
  let lead = 0;
  for (const [at, word] of (prose.match(WORD) ?? []).entries()) {
    if (RIGHT_TO_LEFT.test(word)) lead += at === 0 ? 2 : 1;
    // A word with a capital is often a name, which any language may borrow.
    else lead -= /^\p{Ll}/u.test(word) ? 1 : 0.5;
  }
  return lead > 0 ? "rtl" : "ltr";
}
