// Writes into a presentation's slides what the converter would pass over.
import type { Document, Element } from "@xmldom/xmldom";
import { pageLine } from "../../../util/pages.ts";
import { scriptText } from "../../../util/script-text.ts";
import { all, attribute, child, create, type Package, pathsOf, relationsOf } from "./package.ts";
import { CHART, commentRemark } from "./remarks.ts";

const DRAWING = "http://schemas.openxmlformats.org/drawingml/2006/main";

function textBox(like: Element, words: string): Element {
  const paragraph = (like.ownerDocument as Document).createElementNS(DRAWING, "a:p");
  paragraph.appendChild(create(paragraph, "r", create(paragraph, "t", words)));
  return create(like, "sp", create(like, "txBody", paragraph));
}

function spellScripts(slide: Element): void {
  for (const run of all(slide, "r")) {
    const [rise, text] = [Number.parseFloat(attribute(child(run, "rPr"), "baseline") ?? ""), child(run, "t")];
    if (!rise || !text?.textContent) continue;
    text.textContent = text.textContent.replace(/\S(.*\S)?/s, (words) => scriptText(rise > 0 ? "^" : "_", words));
  }
}

/** Of both kinds: PowerPoint's older comments, and its threads. */
function commentsIn(part: Element | undefined, authors: Map<string | undefined, string | undefined>): string[] {
  return all(part, "cm", "reply").map((comment) => {
    const paragraphs = [child(comment, "text"), ...all(child(comment, "txBody"), "p")];
    const text = paragraphs.map((paragraph) => paragraph?.textContent ?? "").join(" ");
    return commentRemark(authors.get(attribute(comment, "authorId")), text);
  });
}

export function preparePowerPoint(file: Package): string[] {
  const [main = "ppt/presentation.xml"] = pathsOf(relationsOf(file, ""), "officeDocument");
  const relations = relationsOf(file, main);
  const people = pathsOf(relations, "commentAuthors", "authors").flatMap((path) =>
    all(file.xml(path), "cmAuthor", "author"),
  );
  const authors = new Map(people.map((person) => [attribute(person, "id"), attribute(person, "name")]));
  const slides = all(child(file.xml(main), "sldIdLst"), "sldId");
  for (const [index, entry] of slides.entries()) {
    // It has two attributes named "id", of which the one with a prefix names the relation.
    const relationId = [...entry.attributes].find(({ prefix, localName }) => prefix && localName === "id")?.value;
    const path = relations.find(({ id }) => id === relationId)?.path ?? "";
    if (!file.paths.includes(path)) throw new Error("A slide is missing.");
    const comments = pathsOf(relationsOf(file, path), "comments").flatMap((part) =>
      commentsIn(file.xml(part), authors),
    );
    file.edit(path, (slide) => {
      const [shapes] = all(slide, "spTree");
      if (!shapes) throw new Error("A slide has no shapes.");
      spellScripts(slide);
      for (const frame of all(shapes, "graphicFrame")) {
        if (all(frame, "chart").length > 0) frame.parentNode?.insertBefore(textBox(frame, CHART), frame);
      }
      const isHidden = /^(0|false)$/.test(attribute(slide, "show") ?? "");
      shapes.insertBefore(textBox(shapes, pageLine("Slide", index + 1, isHidden ? "hidden" : "")), shapes.firstChild);
      for (const comment of comments) shapes.appendChild(textBox(shapes, comment));
    });
  }
  return [];
}
