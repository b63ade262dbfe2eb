// The smallest documents that hold what a test needs.
import { zipSync } from "fflate";

export const zipOf = (parts: Record<string, string>) =>
  zipSync(Object.fromEntries(Object.entries(parts).map(([path, text]) => [path, Buffer.from(text)])));

const OOXML = "http://schemas.openxmlformats.org";
const OFFICE_NAMES = Object.entries({
  w: "wordprocessingml/2006/main",
  p: "presentationml/2006/main",
  a: "drawingml/2006/main",
  c: "drawingml/2006/chart",
  r: "officeDocument/2006/relationships",
  m: "officeDocument/2006/math",
})
  .map(([prefix, path]) => `xmlns:${prefix}="${OOXML}/${path}"`)
  .join(" ");

export const part = (tag: string, inner: string, attributes = "") =>
  `<${tag} ${OFFICE_NAMES} ${attributes}>${inner}</${tag}>`;

/** Each relation's id is its target. */
export const relations = (...links: [type: string, target: string][]) =>
  `<Relationships xmlns="${OOXML}/package/2006/relationships">${links
    .map(
      ([type, to]) =>
        `<Relationship Id="${to}" Type="${OOXML}/officeDocument/2006/relationships/${type}" Target="${to}"/>`,
    )
    .join("")}</Relationships>`;

export const run = (text: string, format = "") =>
  `<w:r><w:rPr>${format}</w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`;
export const paragraph = (text: string) => `<w:p>${run(text)}</w:p>`;
export const heading = (text: string) => `<w:p><w:pPr><w:outlineLvl w:val="0"/></w:pPr>${run(text)}</w:p>`;

/** `more` is by type of relation, such as "comments". */
export const docxOf = (body: string, more: Record<string, string> = {}) =>
  zipOf({
    "_rels/.rels": relations(["officeDocument", "word/document.xml"]),
    "word/document.xml": part("w:document", `<w:body>${body}</w:body>`),
    "word/_rels/document.xml.rels": relations(
      ...Object.keys(more).map((type): [string, string] => [type, `${type}.xml`]),
    ),
    ...Object.fromEntries(Object.entries(more).map(([type, xml]) => [`word/${type}.xml`, xml])),
  });

const OPEN_NAMES = Object.entries({
  office: "office",
  text: "text",
  table: "table",
  draw: "drawing",
  chart: "chart",
  style: "style",
  presentation: "presentation",
})
  .map(([prefix, name]) => `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`)
  .join(" ");

export const openContent = (kind: string, body: string, styles = "") =>
  `<office:document-content ${OPEN_NAMES} xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:xlink="http://www.w3.org/1999/xlink">
  <office:automatic-styles>${styles}</office:automatic-styles>
  <office:body><office:${kind}>${body}</office:${kind}></office:body></office:document-content>`;

export const openDocumentOf = (kind: string, content: string, more: Record<string, string> = {}) =>
  zipOf({ mimetype: `application/vnd.oasis.opendocument.${kind}`, "content.xml": content, ...more });

/** The chapters lie in the archive in the opposite order. */
export function epubOf(chapters: string[], more: Record<string, string> = {}) {
  const items = chapters.map((_, n) => `<item id="c${n}" href="${n}.xhtml" media-type="application/xhtml+xml"/>`);
  const spine = chapters.map((_, n) => `<itemref idref="c${n}"/>`);
  const files = chapters.map((body, n) => [
    `${n}.xhtml`,
    `<html xmlns="http://www.w3.org/1999/xhtml"><body>${body}</body></html>`,
  ]);
  return zipOf({
    mimetype: "application/epub+zip",
    "META-INF/container.xml": `<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles><rootfile full-path="book.opf"/></rootfiles></container>`,
    "book.opf": `<package xmlns="http://www.idpf.org/2007/opf"><manifest>${items.join("")}</manifest><spine>${spine.join("")}</spine></package>`,
    ...Object.fromEntries(files.reverse()),
    ...more,
  });
}
