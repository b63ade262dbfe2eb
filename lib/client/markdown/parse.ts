import markdownIt, { type StateCore, type StateInline } from "markdown-it";
import cjkFriendly from "markdown-it-cjk-friendly";
import footnotes from "markdown-it-footnote";
import { bareAddresses } from "./bare-addresses.ts";
import { fences } from "./fences.ts";
import { maths } from "./maths.ts";
import { spacedLinks } from "./spaced-links.ts";
import { tableBars } from "./table-bars.ts";
import { DEEPEST, leaf, type Node, toTree } from "./tree.ts";
import { unusedDefinitions } from "./unused-definitions.ts";

/** An inline rule: where the sticky `pattern` matches, a token of this type, with the first group as its label. */
const tokenAt =
  (pattern: RegExp, type: string) =>
  (state: StateInline, silent: boolean): boolean => {
    pattern.lastIndex = state.pos;
    const match = pattern.exec(state.src);
    if (!match || pattern.lastIndex > state.posMax) return false;
    if (!silent) state.push(type, "", 0).meta = { label: match[1] };
    state.pos += match[0].length;
    return true;
  };

/** `<br>` is the only way to break a line in a table's cell, and the only tag that is heeded. */
const lineBreak = tokenAt(/<br ?\/?>/iy, "hardbreak");
const numberedMark = tokenAt(/\[\^(\d{1,3})\]/y, "footnote_ref");

/** "- [x] Done" */
function tasks({ tokens }: StateCore): void {
  for (const [at, token] of tokens.entries()) {
    const item = tokens[at - 2];
    const box = token.type === "inline" && item?.type === "list_item_open" && /^\[([ xX])\]\s+/.exec(token.content);
    if (!box) continue;
    item.meta = { checked: box[1] !== " " };
    token.content = token.content.slice(box[0].length);
  }
}

/** Without the `html` option no HTML is recognised, so it stays text. */
const parser = markdownIt({ linkify: true, maxNesting: DEEPEST })
  .use(cjkFriendly)
  .use(footnotes)
  .use(bareAddresses)
  .use(maths)
  .use(tableBars)
  .use(fences)
  .use(spacedLinks)
  .use(unusedDefinitions)
  // The first would take the pattern ^[a-z] for a note. The second would drop notes that nothing refers to.
  .disable(["footnote_inline", "footnote_tail"]);
parser.core.ruler.before("inline", "tasks", tasks);
parser.inline.ruler.push("line_break", lineBreak);
// Notes come last, so in a growing text a mark cannot wait for its note.
parser.inline.ruler.push("early_mark", (state, silent) => state.env.growing === true && numberedMark(state, silent));

/** Text that nests too deeply is shown as it is. */
export function parse(text: string, growing = false): Node[] {
  return toTree(parser.parse(text, { growing })) ?? [leaf("verbatim", text)];
}
