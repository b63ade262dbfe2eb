// Writes into a Word document's text what the converter would pass over.
import type { Element } from "@xmldom/xmldom";
import { scriptText } from "../../../util/script-text.ts";
import { all, attribute, child, create, type Package, pathsOf, relationsOf, replace } from "./package.ts";
import { CHART, changeOpening, commentRemark, HIDDEN_OPENING, marginRemarks } from "./remarks.ts";

function wordsOf(part: Element | undefined): string {
  return all(part, "p", "tab", "br", "t")
    .map((piece) => (piece.localName === "t" ? piece.textContent : " "))
    .join("");
}

function textElement(like: Element, words: string): Element {
  const text = create(like, "t", words);
  text.setAttribute("xml:space", "preserve");
  return text;
}

const run = (like: Element, words: string): Element => create(like, "r", textElement(like, words));

function spellComments(root: Element, comments: Map<string | undefined, Element>): void {
  const passages = new Map<string | undefined, string>();
  const open = new Set<string | undefined>();
  for (const part of all(root, "commentRangeStart", "commentRangeEnd", "commentReference", "t")) {
    if (part.localName === "t") {
      for (const id of open) passages.set(id, (passages.get(id) ?? "") + part.textContent);
      continue;
    }
    const id = attribute(part, "id");
    if (part.localName === "commentRangeStart") open.add(id);
    else open.delete(id);
    const comment = part.localName === "commentReference" && comments.get(id);
    if (comment)
      replace(part, textElement(part, commentRemark(attribute(comment, "author"), wordsOf(comment), passages.get(id))));
  }
}

function spellChanges(root: Element): void {
  for (const text of all(root, "delText")) replace(text, textElement(text, text.textContent ?? ""));
  for (const change of all(root, "ins", "moveTo", "del", "moveFrom")) {
    const isNew = change.localName === "ins" || change.localName === "moveTo";
    // A deleted footnote or picture is named too. A change that holds no run marks a paragraph's end, or a row.
    if (!child(change, "r") && !wordsOf(change)) continue;
    const opening = changeOpening(isNew ? "Inserted" : "Deleted", attribute(change, "author"));
    replace(change, run(change, opening), ...change.childNodes, run(change, "]"));
  }
}

/** Word cuts text into runs anywhere, so neighbours of one format are taken together. */
function spellFormat(
  root: Element,
  has: (format: Element | undefined) => boolean,
  spell: (words: string) => string,
): void {
  const groups: Element[][] = [];
  let previous: Element | undefined;
  for (const text of all(root, "t")) {
    const holder = text.parentNode as Element;
    const hasIt = has(child(holder, "rPr"));
    if (hasIt && previous?.parentNode === holder.parentNode) groups.at(-1)?.push(text);
    else if (hasIt) groups.push([text]);
    previous = hasIt ? holder : undefined;
  }
  for (const group of groups) {
    const words = group.map(({ textContent }) => textContent).join("");
    const spelled = words.replace(/\S(.*\S)?/s, spell);
    for (const text of group) replace(text, textElement(text, text === group[0] ? spelled : ""));
  }
}

function spellFormats(root: Element): void {
  const stands = (height: string) => (format?: Element) => attribute(child(format, "vertAlign"), "val") === height;
  const isOn = (flag?: Element): boolean => !!flag && !/^(0|false|off)$/.test(attribute(flag, "val") ?? "");
  spellFormat(root, stands("superscript"), (words) => scriptText("^", words));
  spellFormat(root, stands("subscript"), (words) => scriptText("_", words));
  spellFormat(
    root,
    (format) => isOn(child(format, "vanish")),
    (words) => `${HIDDEN_OPENING}${words}]`,
  );
}

function nameCharts(root: Element): void {
  for (const drawing of all(root, "drawing")) {
    if (all(drawing, "chart").length > 0) drawing.parentNode?.insertBefore(textElement(drawing, CHART), drawing);
  }
}

/** Gives the lines that go before the text. */
export function prepareWord(file: Package): string[] {
  const [main = "word/document.xml"] = pathsOf(relationsOf(file, ""), "officeDocument");
  const relations = relationsOf(file, main);
  const partsOf = (type: string): (Element | undefined)[] => pathsOf(relations, type).map(file.xml);
  const comments = new Map(all(partsOf("comments")[0], "comment").map((part) => [attribute(part, "id"), part]));
  for (const path of [main, ...pathsOf(relations, "footnotes", "endnotes")]) {
    file.edit(path, (root) => {
      spellFormats(root);
      spellComments(root, comments);
      spellChanges(root);
      nameCharts(root);
    });
  }
  return (["header", "footer"] as const).flatMap((place) => marginRemarks(place, partsOf(place).map(wordsOf)));
}
