import { expect, test } from "vitest";
import { htmlToMarkdown } from "../../lib/tools/built-in/web-page/html-to-markdown.ts";

const read = (html: string) => htmlToMarkdown(html, "https://site.test/");
const PROSE = "Bees keep their hive warm in winter. ".repeat(20).trim();

test("parts that React streamed take the place of what was shown meanwhile", () => {
  const html = `<h1>Hives</h1><!--$?--><template id="B:0"></template><!--$--><p>Wait</p><!--/$--><p>Wait</p><!--/$--><p>End</p>
    <div hidden id="S:0"><p>${PROSE}</p><table><tbody><template id="P:1"></template></tbody></table></div>
    <table hidden><tbody id="S:1"><tr><td>Late</td></tr></tbody></table><script>swap()</script>`;
  expect(read(html)).toBe(`# Hives\n\n${PROSE}\n\n| Late |\n\nEnd`);
});

test("cards beside prose are kept, with their headers, and their values apart", () => {
  const card = (name, price) =>
    `<div><header>${name}</header><s>$30</s> <span>$${price}</span><span>5 jars</span><svg aria-label="Included"></svg></div>`;
  expect(read(`<article><p>${PROSE}</p></article><div>${card("Small", 9)}${card("Large", 19)}</div>`)).toBe(
    `${PROSE}\n\nSmall\n\n~~$30~~ $9 5 jars Included\n\nLarge\n\n~~$30~~ $19 5 jars Included`,
  );
});

test.each([
  "<pre><code>if a:<br>&nbsp;&nbsp;b<br><br>c</code></pre>",
  "<code>if a:<br>&nbsp;&nbsp;b<br><br>c</code>",
  "<pre>\nif a:\n  b\n\nc</pre>",
  "<pre><button>Copy</button><code><div>if a:</div><div>  b</div><div></div><div>c</div></code></pre>",
  "<pre><code><div>if a:<br></div><div>  b<br></div><div><br></div><div>c<br></div></code></pre>",
  '<pre><span class="line">if a:</span>\n<span class="line">  b</span>\n<span class="line"></span>\n<span class="line">c</span></pre>',
  '<pre class="line-numbers"><span class="linenos">1</span>if a:\n<span class="linenos">2</span>  b\n\nc</pre>',
  '<table><tr><td class="gutter"><pre>1\n2\n3\n4</pre></td><td><pre>if a:\n  b\n\nc</pre></td></tr></table>',
  `<table>${["if a:", "  b", "\n", "c"].map((line, at) => `<tr><td class="blob-num">${at}</td><td>${line}</td></tr>`).join("")}</table>`,
])("code keeps its lines and loses their numbers: %s", (html) => expect(read(html)).toBe("```\nif a:\n  b\n\nc\n```"));

test.each([
  ["10<sup>6</sup>, 2<sup>n+1</sup>, CO<sub>2</sub>, 4<sup>th</sup>", "10^6, 2^(n+1), CO_2, 4th"],
  ['In 1990<sup><a href="#note">[3]</a></sup>', "In 1990^[3]"],
  ["<math><mfrac><mn>1</mn><msup><mi>x</mi><mn>2</mn></msup></mfrac></math>", "$\\frac{1}{x^{2}}$"],
  [
    `<span><span style="display: none"><math><semantics><mi>π</mi><annotation encoding="application/x-tex">\\pi</annotation>
     </semantics></math></span><span aria-hidden="true">π</span></span>`,
    "$\\pi$",
  ],
  [
    `<table><tr><th rowspan=2>Hive</th><th colspan=2>Kilos</th></tr><tr><th>May</th><th>June</th></tr>
     <tr><td>A|B</td><td></td><td>4</td></tr></table>`,
    "| Hive | Kilos | Kilos |\n| Hive | May | June |\n| A\\|B |  | 4 |",
  ],
  [
    `<button role=tab>Mac</button><button role=tab>Linux</button>
     <div role=tabpanel>brew</div><div role=tabpanel hidden>apt</div>`,
    "Mac Linux\n\n[Tab: Mac]\n\nbrew\n\n[Tab: Linux]\n\napt",
  ],
  ["<details><summary>Why?</summary>Because.</details>", "Why?\n\nBecause."],
  ["<html><body><p>Early</p></body></html><p>Late</p>", "Early\n\nLate"],
  ["<noscript><p>The first post</p></noscript>", "The first post"],
  ['<x-card><template shadowrootmode="open"><p>Inside</p></template></x-card>', "Inside"],
  ["<select><option>1</option><option>2</option></select>", "(1 / 2)"],
  ['<iframe src="/map"></iframe>', "[Embedded page, not read](https://site.test/map)"],
])("%s", (html, text) => expect(read(html)).toBe(text));

test("the model is told of hidden text, and of a page that JavaScript fills", () => {
  expect(read("<p>Shown</p><p hidden>Secret</p>")).toMatch(/^\[Left out: hidden text\..*\n\nShown$/);
  const script = '<script src="/app.js"></script>';
  expect(read(`<title>Shop</title><p>Loading…</p>${script}`)).toMatch(/^\[JavaScript/);
  expect(read(`<p>${PROSE}</p><div id="root"></div>${script}`)).toMatch(/^\[JavaScript/);
  expect(read(`<p>${PROSE}</p>${script}`)).toBe(PROSE);
});
