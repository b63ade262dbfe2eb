export const all = (root: ParentNode, selector: string): Element[] => [...root.querySelectorAll(selector)];

export const wordsOf = (node: Node | null | undefined): string => (node?.textContent ?? "").replace(/\s+/g, " ").trim();

/** A new element, in the document of `beside`, that holds these nodes and texts. */
export function element(beside: Element, tag: string, children: Iterable<Node | string>): Element {
  const made = beside.ownerDocument.createElement(tag);
  for (const child of [...children]) made.append(child);
  return made;
}

export const rename = (old: Element, tag: string): void => old.replaceWith(element(old, tag, old.childNodes));
