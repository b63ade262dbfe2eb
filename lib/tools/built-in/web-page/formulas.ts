// A formula's characters without their places are another formula: a half would read "12".
import { all, wordsOf } from "./dom.ts";

function texOf(part: Element): string {
  const parts = [...part.children].map(texOf);
  const [first, second, third] = parts;
  switch (part.localName) {
    case "mfrac":
      return `\\frac{${first}}{${second}}`;
    case "msup":
    case "mover":
      return `${first}^{${second}}`;
    case "msub":
    case "munder":
      return `${first}_{${second}}`;
    case "msubsup":
    case "munderover":
      return `${first}_{${second}}^{${third}}`;
    case "msqrt":
      return `\\sqrt{${parts.join("")}}`;
    case "mroot":
      return `\\sqrt[${second}]{${first}}`;
    case "mfenced":
      return `${part.getAttribute("open") ?? "("}${parts.join(",")}${part.getAttribute("close") ?? ")"}`;
    case "mtable":
      return `\\begin{matrix}${parts.join(" \\\\ ")}\\end{matrix}`;
    case "mtr":
      return parts.join(" & ");
    case "semantics":
      return first ?? "";
    default:
      return parts.length > 0 ? parts.join("") : wordsOf(part);
  }
}

/** Writes each formula as TeX between dollars. */
export function spellFormulas(document: Document): void {
  for (const script of all(document, 'script[type^="math/tex"]')) script.replaceWith(`$${wordsOf(script)}$`);
  for (const math of all(document, "math")) {
    const source = wordsOf(math.querySelector('annotation[encoding="application/x-tex"]'));
    const tex = source || math.getAttribute("alttext") || texOf(math);
    // KaTeX, MathJax and MediaWiki put a drawing for the eye beside a hidden wrapper that holds the MathML.
    const wrapper = math.parentElement?.children.length === 1 ? math.parentElement : undefined;
    const drawing = [wrapper?.nextElementSibling, wrapper?.previousElementSibling].find(
      (sibling) => sibling?.getAttribute("aria-hidden") === "true",
    );
    const isTwin = drawing && wordsOf(wrapper) === wordsOf(math);
    if (isTwin) drawing.remove();
    (isTwin && wrapper ? wrapper : math).replaceWith(`$${tex}$`);
  }
}
