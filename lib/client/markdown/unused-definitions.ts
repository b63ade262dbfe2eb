import type { MarkdownIt, StateCore } from "markdown-it";

function showUnused(state: StateCore): void {
  const { src, env, md, Token } = state;
  // Of a growing text only the end is read, and the use may stand before it.
  if (env.growing || !env.references) return;
  const mentions = new Map<unknown, number>();
  for (const [, words = ""] of src.matchAll(/\[([^[\]]+)\]/g)) {
    const label = md.utils.normalizeReference(words);
    mentions.set(label, (mentions.get(label) ?? 0) + 1);
  }
  const lines = src.split("\n");
  state.tokens = state.tokens.flatMap((token) => {
    if (token.type !== "reference_definition" || mentions.get(token.meta?.label) !== 1) return token;
    const source = lines.slice(...(token.map ?? [])).join("\n");
    const words = Object.assign(new Token("inline", "", 0), { content: source.replace(/^[^[]*/, "\\"), children: [] });
    return [new Token("paragraph_open", "p", 1), words, new Token("paragraph_close", "p", -1)];
  });
}

/** "[2]: https://…" defines a link and is not drawn. If nothing uses it, it is a source that the reader should see. */
export function unusedDefinitions({ core }: MarkdownIt): void {
  core.ruler.after("block", "unused_definitions", showUnused);
}
