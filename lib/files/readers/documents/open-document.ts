// Writes into an OpenDocument text or presentation what the converter would pass over.
import { posix } from "node:path";
import type { Document, Element, Node } from "@xmldom/xmldom";
import { pageLine } from "../../../util/pages.ts";
import { scriptText } from "../../../util/script-text.ts";
import { all, attribute, child, create, type Package, replace } from "./package.ts";
import { CHART, changeOpening, commentRemark, HIDDEN_OPENING, marginRemarks } from "./remarks.ts";

const TEXT = "urn:oasis:names:tc:opendocument:xmlns:text:1.0";

const wordsOf = (part: Element | undefined): string =>
  all(part, "p", "h")
    .map(({ textContent }) => textContent)
    .join(" ");

const authorOf = (part: Element | undefined): string | undefined => all(part, "creator")[0]?.textContent ?? undefined;

function paragraph(beside: Element, words: string): Element {
  const made = (beside.ownerDocument as Document).createElementNS(TEXT, "text:p");
  made.textContent = words;
  return made;
}

const frameOf = (like: Element, ...content: Node[]): Element =>
  create(like, "frame", create(like, "text-box", ...content));

/** Puts words in the place of a mark, which may stand in a paragraph, between two, or on a slide. */
function spell(mark: Element, words: string): void {
  const holder = mark.parentNode as Element;
  if (holder.localName === "page") replace(mark, frameOf(holder, paragraph(mark, words)));
  else if (/^(p|h|span|a)$/.test(holder.localName ?? ""))
    replace(mark, (mark.ownerDocument as Document).createTextNode(words));
  else replace(mark, paragraph(mark, words));
}

function spellComments(root: Element): void {
  const ends = new Map(all(root, "annotation-end").map((end) => [attribute(end, "name"), end]));
  for (const comment of all(root, "annotation")) {
    const end = ends.get(attribute(comment, "name"));
    let passage = "";
    for (let node = end && comment.nextSibling; node && node !== end; node = node.nextSibling) {
      if (node.localName !== "annotation") passage += node.textContent;
    }
    spell(end ?? comment, commentRemark(authorOf(comment), wordsOf(comment), passage));
    comment.parentNode?.removeChild(comment);
  }
}

function spellChanges(root: Element): void {
  const regions = new Map(all(root, "changed-region").map((region) => [attribute(region, "id"), region]));
  for (const mark of all(root, "change", "change-start", "change-end")) {
    const region = regions.get(attribute(mark, "change-id"));
    const [deletion, insertion] = [child(region, "deletion"), child(region, "insertion")];
    if (!deletion && !insertion) continue;
    const opening = changeOpening(deletion ? "Deleted" : "Inserted", authorOf(region));
    if (mark.localName === "change") spell(mark, `${opening}${wordsOf(deletion)}]`);
    else spell(mark, mark.localName === "change-start" ? opening : "]");
  }
}

/** Looks up a property of an element's own style. */
type StyleOf = (styled: Element, property: string) => string | undefined;

function stylesOf(root: Element): StyleOf {
  const styles = new Map(
    all(child(root, "automatic-styles"), "style").map((style) => [attribute(style, "name"), style]),
  );
  return (styled, property) =>
    all(styles.get(attribute(styled, "style-name")), "text-properties", "drawing-page-properties")
      .map((properties) => attribute(properties, property))
      .find(Boolean);
}

function spellFormats(root: Element, styleOf: StyleOf): void {
  for (const span of all(root, "span")) {
    const position = styleOf(span, "text-position") ?? "";
    const sign = /^(super|[1-9])/.test(position) ? "^" : /^(sub|-)/.test(position) ? "_" : undefined;
    const words = span.textContent ?? "";
    if (!words.trim() || child(span, "note")) continue;
    if (sign) span.textContent = words.replace(/\S(.*\S)?/s, (raised) => scriptText(sign, raised));
    else if (styleOf(span, "display") === "none") span.textContent = `${HIDDEN_OPENING}${words}]`;
  }
}

/** A chart is a document of its own, which holds a table of its data. */
function spellCharts(root: Element, file: Package): void {
  for (const object of all(root, "object")) {
    const [chart] = all(file.xml(posix.join(attribute(object, "href") ?? "-", "content.xml")), "chart");
    const [table] = all(chart, "table");
    if (!table) continue;
    const frame = object.parentNode as Element;
    const title = paragraph(frame, `${CHART} ${all(chart, "title").map(wordsOf).join(", ")}`);
    for (const description of all(table, "g")) replace(description);
    replace(frame, frameOf(frame, title, (root.ownerDocument as Document).importNode(table, true)));
  }
}

function numberSlides(root: Element, styleOf: StyleOf): void {
  for (const [index, slide] of all(all(root, "presentation")[0], "page").entries()) {
    const line = pageLine("Slide", index + 1, styleOf(slide, "visibility") === "hidden" ? "hidden" : "");
    const frame = frameOf(slide, paragraph(slide, line));
    // The converter puts titles first.
    frame.setAttributeNS("urn:oasis:names:tc:opendocument:xmlns:presentation:1.0", "presentation:class", "title");
    slide.insertBefore(frame, slide.firstChild);
  }
}

/** Gives the lines that go before the text. */
export function prepareOpenDocument(file: Package): string[] {
  let isText = false;
  file.edit("content.xml", (root) => {
    isText = child(child(root, "body"), "text") !== undefined;
    const styleOf = stylesOf(root);
    // These stand for white space, which `textContent` would leave out.
    for (const space of all(root, "s", "tab")) if (space.namespaceURI === TEXT) space.textContent = " ";
    spellComments(root);
    spellChanges(root);
    spellFormats(root, styleOf);
    spellCharts(root, file);
    // A table on a slide comes with a picture of itself.
    for (const image of all(root, "image")) if (child(image.parentNode as Element, "table")) replace(image);
    numberSlides(root, styleOf);
  });
  const pages = isText ? child(file.xml("styles.xml"), "master-styles") : undefined;
  return (["header", "footer"] as const).flatMap((place) =>
    marginRemarks(place, all(pages, place, `${place}-first`, `${place}-left`).map(wordsOf)),
  );
}
