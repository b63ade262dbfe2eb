import markdownIt, { type MarkdownIt } from "markdown-it";

/** Chinese and Japanese put no space after an address, so it ends at their punctuation, or where bold text does. */
const END = /[、。「」『』【】《》（），：；！？]|\*\*/;

/** Makes links of addresses that begin with a scheme or "www.", but not of names such as main.py. */
export function bareAddresses({ linkify }: MarkdownIt): void {
  const standard = markdownIt().linkify;
  function lengthAt(text: string, at: number): number {
    const length = standard.testSchemaAt(text, "https:", at);
    const end = text.slice(at, at + length).search(END);
    return end < 0 ? length : end;
  }
  linkify
    .set({ fuzzyLink: false })
    .add("http:", { validate: lengthAt })
    .add("https:", { validate: lengthAt })
    .add("www.", {
      validate: (text, at) => Math.max(0, lengthAt(`//${text.slice(at, at + 2000)}`, 0) - 2),
      normalize(match) {
        match.url = `https://${match.url}`;
      },
    });
}
