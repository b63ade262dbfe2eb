import { Readability } from "@mozilla/readability";
import { parseHTML } from "linkedom";
import TurndownService from "turndown";

const UNREADABLE = "script, style, noscript, template, svg, iframe, title, [hidden]";

function converterFor(base: string): TurndownService {
  const converter = new TurndownService({ headingStyle: "atx", codeBlockStyle: "fenced", bulletListMarker: "-" });
  // A model reads it; nothing renders it.
  converter.escape = (text) => text;
  return converter
    .addRule("image", { filter: "img", replacement: (_, image) => image.getAttribute("alt") ?? "" })
    .addRule("row", { filter: "tr", replacement: (cells) => `\n|${cells}\n` })
    .addRule("cell", { filter: ["th", "td"], replacement: (text) => ` ${text.trim().replace(/\s*\n\s*/g, " ")} |` })
    .addRule("link", {
      filter: "a",
      replacement(text, link) {
        const href = link.getAttribute("href") ?? "#";
        const url = href.startsWith("#") ? undefined : URL.parse(href, base);
        return text.trim() && url && /^(https?|mailto):$/.test(url.protocol) ? `[${text.trim()}](${url.href})` : text;
      },
    });
}

/** The page's article if it has one, and otherwise all of its text. */
export function htmlToMarkdown(html: string, url: string): string {
  // Unlike a browser, linkedom supplies no missing <html> or <body>.
  const { document } = parseHTML(/<html[\s>].*<body[\s>]/is.test(html) ? html : `<html><body>${html}</body></html>`);
  const title = document.querySelector("title")?.textContent?.trim();
  const base = URL.parse(document.querySelector("base")?.getAttribute("href") ?? "", url)?.href ?? url;
  for (const element of document.querySelectorAll(UNREADABLE)) element.remove();
  const whole = document.documentElement.innerHTML;
  const article = new Readability(document, { keepClasses: true }).parse();
  const text = converterFor(base).turndown(article?.content && (article.length ?? 0) >= 500 ? article.content : whole);
  return [title && `# ${title}`, text].filter(Boolean).join("\n\n");
}
