import fc from "fast-check";
import type { Token, Tokens } from "marked";
import { describe, expect, test } from "vitest";
import { type CodePieces, toPieces } from "../../lib/client/markdown/code-pieces.ts";
import { grow, NO_TEXT } from "../../lib/client/markdown/growing-text.ts";
import { highlighterFor } from "../../lib/client/markdown/highlight.ts";
import { lex } from "../../lib/client/markdown/lexer.ts";

function formulasIn(text: string) {
  const found: string[] = [];
  JSON.stringify(lex(text), (_, value) => {
    if (value?.type === "math") found.push(value.tex);
    return value;
  });
  return found;
}

const lines = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at)).join("\n");

describe("maths", () => {
  test.each([
    ["So $x^2$ and \\(y_1\\), $$z$$ and \\[w\\].", ["x^2", "y_1", "z", "w"]],
    ["The $n$th of $a_1 * b_1 * c$", ["n", "a_1 * b_1 * c"]],
    ["Thus\n$$\na\n- b\n\n= c\n$$\nand so on", ["a\n- b\n\n= c"]],
    ["1. First\n   \\[\n   x\n   \\]", ["x"]],
    ["It costs $5, and $x$ more.", ["x"]],
    ["So $ x^2 + 1 $ and $ \\pi $.", ["x^2 + 1", "\\pi"]],
    ["So\n\n\\begin{align*}\na &= b\n\\end{align*}", ["\\begin{align*}\na &= b\n\\end{align*}"]],
    ["面积是$\\pi r^2$。", ["\\pi r^2"]],
  ])("%j has formulas", (text, formulas) => expect(formulasIn(text)).toEqual(formulas));

  test.each([
    "It costs $5 or $10 a month.",
    "From $5-$10, or **$20**/**$30**",
    "Between 5$ and 10$, or US$ 3 and US$ 4",
    "5 $ or 10 $, and 5 $ for plan_a or else 6 $",
    "$20,000 and $30,000",
    "Look in $HOME/$USER, or $PATH:$HOME",
    "Pay $5 with `echo $x$`",
    "\\$x\\$",
    "```\n$x$\n$$\ny\n$$\n```",
    "Rated $$ for lunch and $$$ for dinner",
  ])("%j has none", (text) => expect(formulasIn(text)).toEqual([]));
});

test.each([
  ["**注意：**这是重点", ["strong 注意：", "text 这是重点"]],
  ["これは**「大事」**です", ["text これは", "strong 「大事」", "text です"]],
  ["**평균(mean)**은", ["strong 평균(mean)", "text 은"]],
  ["见 https://example.test/文档。然后", ["text 见 ", "link https://example.test/文档", "text 。然后"]],
])("%j is read as its writer meant it, without spaces", (text, pieces) => {
  const [paragraph] = lex(text) as Tokens.Paragraph[];
  expect((paragraph!.tokens as Tokens.Text[]).map((token) => `${token.type} ${token.text}`)).toEqual(pieces);
});

test("bars in a cell's code or formula cost no cell", () => {
  const [table, ...rest] = lex("| a | $|b|$ |\n|-|-|\n| `x | y` | $P(A|B)$ |\n|$5|$10|\n\nAfter") as Tokens.Table[];
  const cells = [table!.header, ...table!.rows].map((row) => row.map(({ text }) => text));
  expect(cells).toEqual([
    ["a", "$|b|$"],
    ["`x | y`", "$P(A|B)$"],
    ["$5", "$10"],
  ]);
  expect(rest.at(-1)).toMatchObject({ type: "paragraph", text: "After" });
});

test("a footnote stays in the text", () => {
  expect(lex("So.[^1]\n\n[^1]: Ibid.").at(-1)).toMatchObject({ type: "paragraph", text: "[^1]: Ibid." });
});

test.each([">", "- "])("a text that loops on %j is shown as it is", (marker) => {
  const text = `${marker.repeat(5000)} end`;
  expect(lex(text)).toEqual([{ type: "verbatim", raw: text }]);
});

describe("a growing text", () => {
  const BLOCKS = [
    "A paragraph with **bold**\nand a second line.",
    "# Heading",
    "Underlined\n---",
    "> Quoted\n> twice",
    "```js\nconst a = 1;\n\nconst b = 2;\n```",
    "````md\n```\ninner\n```\n````",
    "$$\na\n\nb\n$$",
    "- one\n  - nested\n- two",
    lines(14, (at) => `${at + 1}. Item ${at}`),
    `| a | b |\n| - | - |\n${lines(14, (at) => `| ${at} | $${at} |`)}`,
    "Windows\r\nlines",
  ];
  /** What is drawn. Spacing within a list is settled by the reading of the whole at the end. */
  const drawn = (tokens: Token[]) =>
    JSON.stringify(tokens, (key, value) => {
      if (key === "raw" || key === "loose") return undefined;
      if (Array.isArray(value)) return value.filter((token) => token?.type !== "space");
      if (value?.tokens) return { ...value, text: undefined, type: value.type === "paragraph" ? "text" : value.type };
      return value;
    });

  test("reads as the whole does, however it is cut", () => {
    const texts = fc.array(fc.constantFrom(...BLOCKS), { minLength: 1, maxLength: 6 });
    const property = fc.property(texts, fc.integer({ min: 1, max: 40 }), (blocks, step) => {
      const text = `${blocks.join("\n\n")}\n`;
      let state = NO_TEXT;
      for (let end = step; end < text.length + step; end += step) state = grow(state, text.slice(0, end));
      expect(drawn([...state.finished, ...state.open])).toBe(drawn(lex(text)));
    });
    fc.assert(property, { seed: 1, numRuns: 150 });
  });

  test.each([
    ["paragraphs", lines(300, (at) => `Paragraph ${at}.\n`)],
    ["a list", lines(300, (at) => `- Item ${at}`)],
    ["a loose list", lines(300, (at) => `${at + 1}. Item ${at}\n`)],
    ["a table", `| a |\n| - |\n${lines(300, (at) => `| ${at} |`)}`],
  ])("of %s reads only its end again", (_, text) => {
    let state = NO_TEXT;
    for (let end = 0; end < text.length; end += 7) {
      state = grow(state, text.slice(0, end));
      expect(state.tail.length).toBeLessThan(250);
    }
  });
});

test("code is highlighted in pieces that add up to it, each once, and never cut inside a comment", () => {
  const code = lines(400, (at) => (at % 50 === 0 ? "/*" : at % 50 === 30 ? "*/" : `let a${at} = "${at}";`));
  const read: number[] = [];
  const highlight = (source: string) => {
    read.push(source.length);
    return highlighterFor("js")(source);
  };
  let pieces: CodePieces | undefined;
  for (let end = 0; end < code.length + 97; end += 97) pieces = toPieces(pieces, code.slice(0, end), highlight);

  const { finished, last } = pieces!;
  expect([...finished, last].map(({ source }) => source).join("")).toBe(code);
  for (const { source } of finished) expect(source.split("/*").length).toBe(source.split("*/").length);
  expect(Math.max(...read)).toBeLessThan(code.length / 6);
});
