// Brings out what a browser would show once the page's scripts have run, or after a click on a tab.
import { all, element, rename, wordsOf } from "./dom.ts";

const COMMENT = 8;
const FOLDED = '[role="tabpanel"], [hidden="until-found"], [class*="tab-"], [class*="tabItem"], [class*="accordion"]';

/** What React shows meanwhile lies between the slot and the comment "/$", and may hold such pairs of its own. */
function removeFallback(slot: Element): void {
  let depth = 0;
  for (let node = slot.nextSibling; node; node = slot.nextSibling) {
    const mark = node.nodeType === COMMENT ? (node.nodeValue ?? "") : "";
    if (mark.startsWith("$")) depth++;
    if (mark === "/$" && depth-- === 0) return;
    node.remove();
  }
}

/** React sends a late part as a hidden "S:1", which a script moves to the boundary "B:1" or the placeholder "P:1". */
function placeStreamedParts(document: Document): void {
  const slots = new Map(all(document, "template[id]").map((slot) => [slot.id, slot]));
  for (const part of all(document, '[id*="S:"]')) {
    const [, prefix, number] = /^(.*)S:([\da-f]+)$/.exec(part.id) ?? [];
    if (!number) continue;
    const boundary = slots.get(`${prefix}B:${number}`);
    const slot = boundary ?? slots.get(`${prefix}P:${number}`);
    part.removeAttribute("hidden");
    if (!slot || part.contains(slot)) continue;
    if (boundary) removeFallback(boundary);
    for (const child of [...part.childNodes]) slot.before(child);
    slot.remove();
  }
}

/** Without its tab's name, a panel's "brew install" would not say that it is for macOS. */
function nameTabPanels(document: Document): void {
  const tabs = all(document, '[role="tab"]');
  const panels = all(document, '[role="tabpanel"]');
  const byId = new Map(tabs.map((tab) => [tab.id || undefined, tab]));
  const byPanel = new Map(tabs.map((tab) => [tab.getAttribute("aria-controls"), tab]));
  for (const [at, panel] of panels.entries()) {
    const named = byId.get(panel.getAttribute("aria-labelledby") ?? "") ?? byPanel.get(panel.id);
    const tab = named ?? (tabs.length === panels.length ? tabs[at] : undefined);
    if (tab) panel.prepend(element(panel, "p", [`[Tab: ${wordsOf(tab)}]`]));
  }
}

export function reveal(document: Document): void {
  placeStreamedParts(document);
  for (const holder of all(document, "noscript, template[shadowrootmode]")) rename(holder, "div");
  nameTabPanels(document);
  const controlled = new Set(all(document, "[aria-controls]").map((button) => button.getAttribute("aria-controls")));
  for (const hidden of all(document, "[hidden], [style]")) {
    if (!hidden.matches(FOLDED) && !controlled.has(hidden.id)) continue;
    hidden.removeAttribute("hidden");
    hidden.removeAttribute("style");
  }
}
