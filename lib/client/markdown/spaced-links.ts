import type { MarkdownIt, StateInline } from "markdown-it";

const SPACED = /(!?)\[([^[\]\n]{0,300})\]\(((?:[^()[\]<>"\n]|\([^()\n]{0,40}\)){1,255}\.[a-z]\w{0,7})\)/iy;

function spacedLink(state: StateInline, silent: boolean): boolean {
  SPACED.lastIndex = state.pos;
  const [whole, isImage, label = "", address = ""] = SPACED.exec(state.src) ?? [];
  if (!whole || !address.includes(" ") || address.includes("://") || state.pos + whole.length > state.posMax)
    return false;
  const { pos, posMax } = state;
  if (!silent && isImage) {
    Object.assign(state.push("image", "img", 0), { attrs: [["src", address]], content: label });
  } else if (!silent) {
    state.push("link_open", "a", 1).attrs = [["href", address]];
    Object.assign(state, { pos: pos + 1, posMax: pos + 1 + label.length });
    state.md.inline.tokenize(state);
    state.push("link_close", "a", -1);
  }
  Object.assign(state, { pos: pos + whole.length, posMax });
  return true;
}

/** "[The plan](Q2 plan.md)" is no link in CommonMark, but it is how models link to a file with such a name. */
export function spacedLinks(parser: MarkdownIt): void {
  parser.inline.ruler.push("spaced_link", spacedLink);
}
