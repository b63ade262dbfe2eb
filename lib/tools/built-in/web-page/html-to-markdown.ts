import { parseHTML } from "linkedom";
import { flattenCode } from "./code.ts";
import { converterFor } from "./converter.ts";
import { all, wordsOf } from "./dom.ts";
import { spellFormulas } from "./formulas.ts";
import { leaveOut } from "./leave-out.ts";
import { reveal } from "./reveal.ts";
import { straightenTables } from "./tables.ts";

/** A page with scripts and less text than this is most likely a shell that they fill. */
const SHORTEST_CONTENT = 200;
const APP_ROOTS = "#root, #app, #__next, #__nuxt, app-root, main";
const SEPARATE = "span, a, button, label, time";

/** In a table of plans, a tick is often an icon with a label and no text. */
function spellIcons(document: Document): void {
  for (const drawing of all(document, "svg")) {
    const words = drawing.getAttribute("aria-label") ?? all(drawing, "title, text").map(wordsOf).join(" ");
    drawing.replaceWith(words && ` ${words} `);
  }
  for (const icon of all(document, "i[aria-label], span[aria-label], a[aria-label]")) {
    if (!wordsOf(icon)) icon.textContent = icon.getAttribute("aria-label");
  }
}

/** Style sheets set such neighbours apart. Without them, $19 beside 10 seats would be $1910. */
function spaceNeighbours(document: Document): void {
  for (const part of all(document, SEPARATE)) {
    const next = part.nextElementSibling;
    if (!next || next !== part.nextSibling || !next.matches(SEPARATE) || part.closest("code")) continue;
    const [left, right] = [wordsOf(part), wordsOf(next)];
    // Single letters are a word that is animated.
    if ((left.length > 1 && /^[^.,;:)]./.test(right)) || (/\d$/.test(left) && /^\d/.test(right))) part.after(" ");
  }
}

/** A page's text as Markdown, under notes on what is missing. `everything` keeps what is otherwise left out. */
export function htmlToMarkdown(html: string, url: string, everything = false): string {
  // Unlike a browser, linkedom supplies no missing <html> or <body>, and leaves out what follows their ends.
  const open = html.replace(/<\/(body|html)>/gi, "");
  const { document } = parseHTML(/<html[\s>].*<body[\s>]/is.test(open) ? open : `<html><body>${open}`);
  spellIcons(document);
  const title = wordsOf(document.querySelector("title"));
  const base = URL.parse(document.querySelector("base")?.getAttribute("href") ?? "", url)?.href ?? url;
  const hasScripts = document.querySelector('script:not([type*="json"]):not([type^="math"])') !== null;

  reveal(document);
  spellFormulas(document);
  const awaitsPart = document.querySelector('template[id*="B:"], template[data-dgst]') !== null;
  for (const part of all(document, "script, style, template, title")) part.remove();
  const leftOut = everything ? [] : leaveOut(document);
  flattenCode(document);
  straightenTables(document);
  spaceNeighbours(document);
  const text = converterFor(base).turndown(document.documentElement.innerHTML).trim();

  const isShell =
    text.length < SHORTEST_CONTENT || awaitsPart || all(document, APP_ROOTS).some((root) => !wordsOf(root));
  return [
    hasScripts && isShell && "[JavaScript, which was not run, seems to fill this page. Its content may be missing.]",
    leftOut.length > 0 && `[Left out: ${leftOut.join(", ")}. To read that too, fetch with "everything": true.]`,
    title && !text.startsWith(`# ${title}\n`) && `# ${title}`,
    text,
  ]
    .filter(Boolean)
    .join("\n\n");
}
