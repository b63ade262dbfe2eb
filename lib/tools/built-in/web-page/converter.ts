import TurndownService from "turndown";
import { scriptText } from "../../../util/script-text.ts";

const oneLine = (text: string): string => text.trim().replace(/\s*\n\s*/g, " ");

/** Links lead to addresses that are resolved against `base`. */
export function converterFor(base: string): TurndownService {
  const converter = new TurndownService({ headingStyle: "atx", codeBlockStyle: "fenced", bulletListMarker: "-" });
  // A model reads it; nothing renders it.
  converter.escape = (text) => text;

  function link(text: string, href: string | null): string {
    const url = !href || href.startsWith("#") ? undefined : URL.parse(href, base);
    return text.trim() && url && /^(https?|mailto|tel):$/.test(url.protocol) ? `[${text.trim()}](${url.href})` : text;
  }
  const rules: Record<string, TurndownService.ReplacementFunction> = {
    a: (text, node) => link(text, node.getAttribute("href")),
    img: (_, node) => node.getAttribute("alt") ?? "",
    "iframe video audio": (_, node) => {
      const source = node.getAttribute("src") ?? node.querySelector("source")?.getAttribute("src") ?? null;
      return ` ${link(`Embedded ${node.localName === "iframe" ? "page" : node.localName}, not read`, source)} `;
    },
    tr: (cells) => `\n|${cells}\n`,
    "th td": (text) => ` ${oneLine(text).replaceAll("|", "\\|")} |`,
    sup: (text) => scriptText("^", text),
    sub: (text) => scriptText("_", text),
    "del s strike": (text) => `~~${text}~~`,
    rt: (text) => `(${text})`,
    rp: () => "",
    "details summary caption legend": (text) => `\n\n${text}\n\n`,
    select: (_, node) =>
      ` (${Array.from(node.querySelectorAll("option"), (option) => oneLine(option.textContent)).join(" / ")}) `,
  };
  for (const [tags, replacement] of Object.entries(rules)) {
    converter.addRule(tags, { filter: tags.split(" ") as TurndownService.TagName[], replacement });
  }
  return converter;
}
