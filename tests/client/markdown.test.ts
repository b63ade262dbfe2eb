import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { type CodePieces, toPieces } from "../../lib/client/markdown/code-pieces.ts";
import { directionOf } from "../../lib/client/markdown/direction.ts";
import { grow, NO_TEXT } from "../../lib/client/markdown/growing-text.ts";
import { highlighterFor } from "../../lib/client/markdown/highlight.ts";
import { parse } from "../../lib/client/markdown/parse.ts";
import { cutOffCode, resumeCode } from "../../lib/client/markdown/resumed-code.ts";
import type { Node } from "../../lib/client/markdown/tree.ts";

const all = (nodes: Node[]): Node[] => nodes.flatMap((node) => [node, ...all(node.children)]);
const find = (type: string, text: string) => all(parse(text)).filter((node) => node.type === type);
const formulasIn = (text: string) => find("math", text).map(({ tex }) => tex);
const wordsOf = (node: Node) =>
  all([node])
    .map(({ text }) => text)
    .join("");
const outline = (nodes: Node[]) => nodes.map((node) => `${node.type} ${wordsOf(node)}`);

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
    ["H$_2$O, 3$\\times$4, 5 $\\mu$m, $^{14}$C, $k$NN", ["_2", "\\times", "\\mu", "^{14}", "k"]],
    ["On $[0, 1)$, $2x + 3 = 7$, $-1$, $42$ and $|x|$", ["[0, 1)", "2x + 3 = 7", "-1", "42", "|x|"]],
    ["The $(n+1)$th takes $O(n log n)$, or $\\$5$", ["(n+1)", "O(n log n)", "\\$5"]],
    ["By \\[1\\], \\[a + b\\] and \\(2\\) and \\[ 42 \\]", ["a + b", "2", "42"]],
    ["$$ a + b $$\n$$x = 1\n+ y$$", ["a + b", "x = 1\n+ y"]],
    ["> \\[\n> a \\\\[2pt] b\n> \\]", ["a \\\\[2pt] b"]],
    ["_So $x$_ and **$y$**", ["x", "y"]],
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
    "Tickets are 15$-25$, or 8$/Monat und 80$/Jahr",
    "$12 (US$) or $16 (CA$), R$5 or R$ 6, $7 or 8$",
    "From 10 $-20$, at $5/h or 40$",
    "Mostly $$-$$$, some $-$$, one $$$$",
    "Luigi ($$), Mario ($$)\nAnna: $$\nBerta: $$",
    "=$C$3*$D$4, =SUM($A1:$B1), =$A1+$B1, $A:$A",
    `\${a}\${b}, $(CC)$(FLAGS), $a->$b, $user_id.$name`,
    'Price ($) and tax ($), in $/kg or $/lb, with "$" or "$"',
    "价格是$5，会员价4$。",
    "See \\[2\\], \\[3, 4\\], \\[5-7\\], \\[sic\\], \\[your_name\\] and list\\[i\\]",
    "\\[1\\] Smith\n\\[2\\]",
    "The file\\(s\\) \\(see above\\)",
  ])("%j has none", (text) => expect(formulasIn(text)).toEqual([]));
});

test.each([
  ["**注意：**这是重点", ["strong 注意：", "text 这是重点"]],
  ["これは**「大事」**です", ["text これは", "strong 「大事」", "text です"]],
  ["**평균(mean)**은", ["strong 평균(mean)", "text 은"]],
  ["见 https://example.test/文档。然后", ["text 见 ", "link https://example.test/文档", "text 。然后"]],
  ["**「甲」**と**「乙」**", ["strong 「甲」", "text と", "strong 「乙」"]],
  ["*强调（一）*和~~作废（二）~~了", ["em 强调（一）", "text 和", "s 作废（二）", "text 了"]],
  ["**https://example.test/a**です", ["strong https://example.test/a", "text です"]],
  ["See www.example.com/a, not main.py", ["text See ", "link www.example.com/a", "text , not main.py"]],
  ["~5 to ~6, ^[a-z] and [^a-z] and last[^1]", ["text ~5 to ~6, ^[a-z] and [^a-z] and last[^1]"]],
  ["<b>a</b><br>&lt;br&gt;", ["text <b>a</b>", "hardbreak ", "text <br>"]],
])("%j is read as its writer meant it", (text, pieces) => expect(outline(parse(text)[0]!.children)).toEqual(pieces));

test("bars in a cell's code or formula cost no cell, and a cell too many is not lost", () => {
  const text = "| a | $|b|$ |\n|-|-|\n| `x | y` | $P(A|B)$ |\n|$5|$10|\n| 1 | 2 | 3 |\n\nAfter";
  expect(find("tr", text).map((row) => row.children.map(wordsOf))).toEqual([
    ["a", "$|b|$"],
    ["x | y", "$P(A|B)$"],
    ["$5", "$10"],
    ["1", "2 | 3"],
  ]);
  expect(outline(parse(text)).at(-1)).toBe("paragraph After");
  expect(find("fence", `~~~\n${text}\n~~~`)[0]!.text).toBe(text);
});

test("a link's definition is shown if nothing uses it", () => {
  const text = "See [1].\n\n[1]: https://a.test\n[2]: https://b.test";
  expect(outline(parse(text))).toEqual(["paragraph See 1.", "paragraph [2]: https://b.test"]);
});

test("footnotes have marks, also before their notes have come, and a note without a mark is kept", () => {
  const text = "So.[^1]\n\n[^1]: Ibid.\n[^spare]: Unused.";
  expect(find("footnote_ref", text)).toMatchObject([{ label: "1" }]);
  expect(find("footnote_reference", text).map(wordsOf)).toEqual(["Ibid.", "Unused."]);
  expect(parse("So.[^1]", true)[0]!.children[1]).toMatchObject({ type: "footnote_ref", label: "1" });
});

test.each([
  "1. Run:\n\n   ```make\n   all:\n   \tcc\ta.c\n   ```",
  "1. Run:\n   ```make\n   all:\n\tcc\ta.c\n   ```",
  "- a\n  - b\n    ```\n    all:\n    \tcc\ta.c\n    ```",
  "- a\n\t```\n\tall:\n\t\tcc\ta.c\n\t```",
  "> ```\n> all:\n> \tcc\ta.c\n> ```",
])("the code of %j keeps its tabs", (text) => {
  expect(find("fence", text).map((code) => [code.text, code.unclosed])).toEqual([["all:\n\tcc\ta.c", undefined]]);
});

test.each([
  ["React היא ספרייה", "rtl"],
  ["Visual Studio Code هو محرر", "rtl"],
  ["`git push --force origin main` מסוכן", "rtl"],
  ["- Docker הוא כלי\n- Git גם", "rtl"],
  ["The word שלום means peace", "ltr"],
  ["שלום is how one says hello", "ltr"],
  ["12:30", undefined],
])("%j runs %s", (text, direction) => expect(directionOf(parse(text)[0]!)).toBe(direction));

test.each([`${">".repeat(5000)} end`, `${"- ".repeat(5000)} end`, `${"*a **a ".repeat(99)}b${" a** a*".repeat(99)}`])(
  "a text that nests without end is shown as it is (%#)",
  (text) => expect(parse(text)).toMatchObject([{ type: "verbatim", text }]),
);

describe("after code that was cut off", () => {
  const CUT = "Here:\n\n```py\ndef f():\n    a = 1\n";
  const answer = (text: string, more = {}) => ({ text, unfinished: false, askedToGoOn: true, ...more });
  function read(earlier: string[], text: string, more = {}) {
    const cutOff = cutOffCode(earlier.map((cut) => answer(cut, { unfinished: true })));
    return outline(parse(resumeCode(cutOff, answer(text, more))));
  }

  test.each([
    ["    return a\n```\nDone.", ["fence     return a", "paragraph Done."]],
    ["b = 2\n```\nRun:\n```sh\nx\n```", ["fence b = 2", "paragraph Run:", "fence x"]],
    ["b = 2\n```\nRun:\n```\nx\n```", ["fence b = 2", "paragraph Run:", "fence x"]],
    ["```py\nb = 2\n```\nDone.", ["fence b = 2", "paragraph Done."]],
    ["```\nb = 2\n```\nDone.", ["fence b = 2", "paragraph Done."]],
    ["Here is the rest:\n\n```\nb = 2\n```", ["paragraph Here is the rest:", "fence b = 2"]],
    ["```\n\nDone.", ["paragraph Done."]],
    ["That was all of it.", ["paragraph That was all of it."]],
  ])("%j has its code as code and its prose as prose", (text, blocks) => expect(read([CUT], text)).toEqual(blocks));

  test.each([
    ["    return a", ["fence     return a"]],
    ["Sure, here is", ["paragraph Sure, here is"]],
    ["The rest:\n```\nb = 2", ["paragraph The rest:", "fence b = 2"]],
  ])("so has %j while it grows", (text, blocks) => expect(read([CUT], text, { unfinished: true })).toEqual(blocks));

  test("the code can be cut off twice, or stand in a list", () => {
    expect(read([CUT, "b = 2\n"], "c = 3\n```\nDone.")).toEqual(["fence c = 3", "paragraph Done."]);
    expect(read(["- a\n  - b\n    ```\n    x"], "    y\n    ```\nDone.")).toEqual(["fence y", "paragraph Done."]);
  });

  test("an answer to something else, or after code that was closed, is left alone", () => {
    expect(read([CUT], "42", { askedToGoOn: false })).toEqual(["paragraph 42"]);
    expect(read([`${CUT}\`\`\`\nAnd`], "so on")).toEqual(["paragraph so on"]);
  });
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
    "[^1]: A note.",
    "1. Run:\n   ```\n\tmake\n   ```",
    "Windows\r\nlines",
  ];
  /** What is drawn. Spacing within a list is settled by the reading of the whole at the end. */
  const drawn = (nodes: Node[]) =>
    JSON.stringify(nodes, (key, value) => (key === "line" || key === "tight" ? undefined : value));

  test("reads as the whole does, however it is cut", () => {
    const texts = fc.array(fc.constantFrom(...BLOCKS), { minLength: 1, maxLength: 6 });
    const property = fc.property(texts, fc.integer({ min: 1, max: 40 }), (blocks, step) => {
      const text = `${blocks.join("\n\n")}\n`;
      let state = NO_TEXT;
      for (let end = step; end < text.length + step; end += step) state = grow(state, text.slice(0, end));
      expect(drawn([...state.finished, ...state.open])).toBe(drawn(parse(text)));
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
