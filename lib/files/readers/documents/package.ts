// Office, OpenDocument and EPUB files are zip archives of XML parts. This opens one so that its parts can be edited.
import { posix } from "node:path";
import { DOMParser, type Document, type Element, type Node, XMLSerializer } from "@xmldom/xmldom";
import { strToU8, unzipSync, zipSync } from "fflate";

/** They are not read, and are most of a file's size. */
const MEDIA = /\.(png|jpe?g|gif|bmp|tiff?|webp|[ew]mf|svm|mp[34]|m4[av]|mov|wav|avi|wmv|[ot]tf|woff2?|odttf|fntdata)$/i;

/** A larger part would not fit into a thread's memory as a tree. It is about 800 pages of plain text. */
const MOST_EDITED_BYTES = 8 * 2 ** 20;

export type Package = {
  paths: string[];
  /** `undefined` for a part that is missing. */
  xml(path: string): Element | undefined;
  /** The parts that were too large to edit. */
  unedited: string[];
  /** Does nothing if the part is missing, or too large. */
  edit(path: string, change: (root: Element) => void): void;
  /** For a part that need not be well-formed. `change` gets a character for each byte. */
  editBytes(path: string, change: (latin1: string) => string): void;
  zipped(): Uint8Array;
};

/** The archive must have passed `checkArchive`. */
export function openPackage(bytes: Uint8Array): Package {
  const media: string[] = [];
  const parts = unzipSync(bytes, { filter: ({ name }) => !(MEDIA.test(name) && media.push(name)) });
  for (const path of media) parts[path] = new Uint8Array(1);

  function xml(path: string): Element | undefined {
    const part = parts[path];
    if (!part) return undefined;
    // The formats allow UTF-8, and UTF-16 with its mark.
    const text = new TextDecoder({ 255: "utf-16le", 254: "utf-16be" }[part[0] ?? 0]).decode(part);
    const parser = new DOMParser({ locator: false, onError: () => {} });
    return parser.parseFromString(text, "text/xml").documentElement ?? undefined;
  }

  const unedited: string[] = [];
  return {
    unedited,
    paths: Object.keys(parts),
    xml,
    edit(path, change) {
      if ((parts[path]?.length ?? 0) > MOST_EDITED_BYTES) return void unedited.push(path);
      const root = xml(path);
      if (!root) return;
      change(root);
      parts[path] = strToU8(new XMLSerializer().serializeToString(root));
    },
    editBytes(path, change) {
      parts[path] = Buffer.from(change(Buffer.from(parts[path] ?? []).toString("latin1")), "latin1");
    },
    zipped: () => zipSync(parts, { level: 0 }),
  };
}

/** By local name, in document order: writers are free to choose their prefixes. */
export function all(root: Element | undefined, ...names: string[]): Element[] {
  const found: Element[] = [];
  (function search(parent: Node | undefined): void {
    for (let node = parent?.firstChild; node; node = node.nextSibling) {
      if (names.includes(node.localName ?? "")) found.push(node as Element);
      search(node);
    }
  })(root);
  return found;
}

export const child = (parent: Element | undefined, name: string): Element | undefined =>
  [...(parent?.childNodes ?? [])].find(({ localName }) => localName === name) as Element | undefined;

export const attribute = (element: Element | undefined, name: string): string | undefined =>
  [...(element?.attributes ?? [])].findLast(({ localName }) => localName === name)?.value;

/** A new element with the namespace and prefix of `like`. */
export function create(like: Element, name: string, ...children: (Node | string)[]): Element {
  const document = like.ownerDocument as Document;
  const made = document.createElementNS(like.namespaceURI, like.prefix ? `${like.prefix}:${name}` : name);
  for (const part of children) made.appendChild(typeof part === "string" ? document.createTextNode(part) : part);
  return made;
}

export const replace = (old: Node, ...nodes: Node[]): void => {
  for (const node of nodes) old.parentNode?.insertBefore(node, old);
  old.parentNode?.removeChild(old);
};

export type Relation = { id: string; type: string; path: string };

/** The parts that an Office part refers to. `type` is the last word of its address. The path "" is the package itself. */
export function relationsOf(file: Package, path: string): Relation[] {
  const { dir, base } = posix.parse(path);
  return all(file.xml(posix.join(dir, "_rels", `${base}.rels`)), "Relationship").map((relation) => ({
    id: attribute(relation, "Id") ?? "",
    type: posix.basename(attribute(relation, "Type") ?? ""),
    path: posix.resolve("/", dir, attribute(relation, "Target") ?? "").slice(1),
  }));
}

export const pathsOf = (relations: Relation[], ...types: string[]): string[] =>
  relations.filter(({ type }) => types.includes(type)).map(({ path }) => path);
