import { literal } from "../markdown-text.ts";

export type Source = { url?: string; title?: string };

/** Markdown links by address, to those of the sources that are on the web. */
export function linksTo(sources: Source[]): Map<string, string> {
  const links = new Map<string, string>();
  for (const { url = "", title } of sources) {
    if (!/^https?:/i.test(url) || !URL.canParse(url) || links.has(url)) continue;
    const { href, hostname } = new URL(url);
    const target = href.replace(/[()\\]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
    links.set(url, `[${literal(title?.trim() || hostname)}](${target})`);
  }
  return links;
}

/** Lists below the text those sources that it does not link to. */
export function withSources(text: string, sources: Source[]): string {
  const rest = [...linksTo(sources)].filter(([url, link]) => !text.includes(`(${url})`) && !text.includes(link));
  return rest.length > 0 ? `${text.trimEnd()}\n\nSources: ${rest.map(([, link]) => link).join(", ")}` : text;
}
