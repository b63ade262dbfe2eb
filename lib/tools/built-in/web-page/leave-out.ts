// Only what a page itself marks as hidden or as its frame is left out. Guessing which part is "the article" loses
// price cards, lists of results and all else that is not prose.
import { all, wordsOf } from "./dom.ts";

/** A header or footer within one of these, or that is one of several, may be that of a post or a card. */
const CONTENT = 'main, [role="main"], article, section, aside, blockquote, figure, li';

function frame(document: Document, selector: string): Element[] {
  const parts = all(document, selector).filter((part) => !part.parentElement?.closest(CONTENT));
  return parts.length === 1 && !parts[0]?.querySelector("h1") ? parts : [];
}

const isHidden = (part: Element): boolean =>
  part.hasAttribute("hidden") || /(^|;)\s*display:\s*none/i.test(part.getAttribute("style") ?? "");

/** Removes those parts, and names the kinds that had any text. */
export function leaveOut(document: Document): string[] {
  const kinds = {
    navigation: all(document, 'nav, [role="navigation"]'),
    "the header": frame(document, 'header, [role="banner"]'),
    "the footer": frame(document, 'footer, [role="contentinfo"]'),
    "hidden text": all(document, "body [hidden], body [style]").filter(isHidden),
  };
  return Object.entries(kinds).flatMap(([name, found]) => {
    // Some pages hide all of themselves until a script has run.
    const parts = found.filter((part) => !part.querySelector("main"));
    const hadText = parts.some(wordsOf);
    for (const part of parts) part.remove();
    return hadText ? name : [];
  });
}
