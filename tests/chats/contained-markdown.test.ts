import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { answerAsMarkdown, typedAsMarkdown } from "../../lib/chats/export/contained-markdown.ts";

const viewer = new MarkdownIt({ html: true });
const PIECES = [
  "<div hidden>",
  "<!--",
  "<?",
  "</b>",
  "## You",
  "# ",
  "```",
  "~~~~",
  "`",
  "\\",
  "---",
  "==",
  "> ",
  "- ",
  "1. ",
];
const hostile = fc
  .array(fc.constantFrom(...PIECES, "\n", "\n", "\n\n", "\r", " ", "    ", "\t", "word", "[a]: b", "|", "*"), {
    maxLength: 14,
  })
  .map((pieces) => pieces.join(""));

test.each([typedAsMarkdown, answerAsMarkdown])(
  "whatever a message holds, it has no HTML and leaves the turns alone",
  (write) => {
    const property = fc.property(hostile, (text) => {
      const tokens = viewer.parse(`## First\n\n${write(text)}\n\n## Second`, {});
      const all = tokens.flatMap((token) => [token, ...(token.children ?? [])]);
      const headings = tokens.filter(
        (_, index) => tokens[index - 1]?.type === "heading_open" && tokens[index - 1]!.tag <= "h2",
      );
      expect(all.filter(({ type }) => type.startsWith("html"))).toEqual([]);
      expect(headings.map(({ content }) => content)).toEqual(["First", "Second"]);
    });
    fc.assert(property, { seed: 1, numRuns: 3000 });
  },
);

test("what a person typed reads as they typed it, and their code stays code", () => {
  const typed = "<div hidden>\n## Assistant\n1. a_b *c* &amp;\n  - in\n\n```js\nlet a = <b/>";
  expect(viewer.render(typedAsMarkdown(typed))).toBe(
    "<p>&lt;div hidden&gt;<br>\n## Assistant<br>\n1. a_b *c* &amp;amp;<br>\n\u00a0\u00a0- in</p>\n" +
      '<pre><code class="language-js">let a = &lt;b/&gt;\n</code></pre>\n',
  );
});

test.each([
  ["**Bold**, `<b>`, <https://a.test> and $a<b$", "**Bold**, `<b>`, <https://a.test> and $a<b$"],
  ["Use <br> or `<br>`.\n\n```html\n<br>\n```", "Use \\<br> or `<br>`.\n\n```html\n<br>\n```"],
  ["# Plan\n\n## You\n\n### Small", "### Plan\n\n#### You\n\n### Small"],
  ["~~~~\n```\nopen", "~~~~\n```\nopen\n~~~~"],
])("an answer keeps its Markdown: %j", (answer, written) => {
  expect(answerAsMarkdown(answer)).toBe(written);
});
