// A model's words decide what is in a drawing, so only shapes and text get from it into the page.
import DOMPurify from "dompurify";
import { newId } from "../ids.ts";
import type { Picture } from "./job.ts";

const SHAPES = "svg g defs path rect circle ellipse line polygon polyline text tspan title desc";
const PAINTS = "linearGradient radialGradient stop clipPath marker pattern";

const RULES = {
  ALLOWED_TAGS: `${SHAPES} ${PAINTS}`.split(" "),
  // A class would take on the page's own styles.
  FORBID_ATTR: ["href", "xlink:href", "class", "cursor", "tabindex", "aria-labelledby", "aria-describedby"],
  ALLOW_DATA_ATTR: false,
  RETURN_DOM_FRAGMENT: true as const,
};

/** CSS can spell "url" with escapes. */
const MAY_LOAD = /url\((?!#)|image(-set)?\(|src\(|\\/i;

export function cleanSvg({ svg, width, height, description }: Picture): string {
  const root = DOMPurify.sanitize(svg, RULES)?.querySelector("svg");
  if (!root) return "";
  // Ids hold for the whole page, and every chart would have a "clip1".
  const prefix = `drawing-${newId()}-`;
  for (const element of [root, ...root.querySelectorAll("*")]) {
    for (const { name, value } of [...element.attributes]) {
      if (name === "id") element.id = prefix + value;
      else if (name === "aria-label") continue;
      else if (MAY_LOAD.test(value)) element.removeAttribute(name);
      else if (value.includes("url(#")) element.setAttribute(name, value.replaceAll("url(#", `url(#${prefix}`));
    }
  }
  // Vega tells a screen reader the values of each bar or point. As a title, they also show under the pointer.
  for (const mark of root.querySelectorAll(":not(g)[aria-label]")) {
    const title = mark.appendChild(document.createElementNS(root.namespaceURI, "title"));
    title.textContent = mark.getAttribute("aria-label");
  }
  root.removeAttribute("style");
  const own = { width, height, role: "graphics-document", "aria-label": description };
  for (const [name, value] of Object.entries(own)) root.setAttribute(name, String(value));
  return new XMLSerializer().serializeToString(root);
}
