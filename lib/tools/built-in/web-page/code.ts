// Highlighters break code into elements for lines and their numbers. This makes each listing one plain <pre><code>.
import { all, element } from "./dom.ts";

const GUTTER = /line-?n(o|um)|gutter|blob-num|(^|[\s-])lnt?($|[\s-])/i;
const LINE = "div, p, li, tr, .line, .code-line, [data-line]";
const LANGUAGE = /\b(?:language|lang|highlight(?:-source)?)-([\w+#]+)/;

function removeLineNumbers(document: Document): void {
  const numberedTables = new Set<Element>();
  for (const part of all(document, "pre [class], td[class]")) {
    if (!GUTTER.test(part.className) || !/^[\d\s]*$/.test(part.textContent)) continue;
    const table = part.localName === "td" ? part.closest("table") : null;
    // A table with a header holds data, such as an invoice's numbered lines.
    if (table && !numberedTables.has(table) && table.querySelector("th")) continue;
    if (table) numberedTables.add(table);
    part.remove();
  }
  for (const table of numberedTables) {
    if (table.closest("pre") || table.querySelector("pre")) continue;
    const lines = all(table, "tr").map((row) =>
      all(row, "td")
        .map((cell) => cell.textContent.trimEnd())
        .join(""),
    );
    table.replaceWith(element(table, "pre", [lines.join("\n")]));
  }
}

function codeOf(listing: Element): string {
  let code = "";
  let lineEnded = false;
  function read(node: Node): void {
    const part = node.nodeType === node.ELEMENT_NODE ? (node as Element) : undefined;
    const text = part?.localName === "br" ? "\n" : node.nodeType === node.TEXT_NODE ? (node.nodeValue ?? "") : "";
    const isLine = part?.matches(LINE);
    // A line's element may or may not be followed by a line break of its own.
    if (lineEnded && (isLine || (text && !text.startsWith("\n")))) code += "\n";
    if (text || isLine) lineEnded = false;
    const start = code.length;
    code += text;
    if (part?.localName !== "button") for (const child of node.childNodes) read(child);
    if (isLine) lineEnded = code.length === start || !code.endsWith("\n");
  }
  read(listing);
  return code.replaceAll("\u00a0", " ").replace(/^\n/, "");
}

function languageOf(listing: Element): string | undefined {
  const holders = [listing.querySelector("code"), listing, listing.parentElement, listing.parentElement?.parentElement];
  return holders
    .map((part) => part?.getAttribute("data-language") ?? LANGUAGE.exec(part?.className ?? "")?.[1])
    .find(Boolean);
}

export function flattenCode(document: Document): void {
  removeLineNumbers(document);
  for (const code of all(document, "code")) {
    if (!code.closest("pre") && code.querySelector("br")) code.replaceWith(element(code, "pre", code.childNodes));
  }
  for (const listing of all(document, "pre")) {
    const code = element(listing, "code", [codeOf(listing)]);
    code.className = `language-${languageOf(listing) ?? ""}`;
    listing.replaceWith(element(listing, "pre", [code]));
  }
}
