// What each engine is sent, and what its answers mean.
import { unescape as percentDecoded } from "node:querystring";
import { decodeHTML } from "entities";
import { z } from "zod";
import type { HttpRequest } from "../models/transport/http.ts";
import type { Engine, SearchChoice } from "../protocol/web-search.ts";

export const MOST_RESULTS = 8;

export function requestFor(choice: SearchChoice, query: string): Omit<HttpRequest, "signal"> {
  const headers: Record<string, string> = { accept: "application/json", "user-agent": "Saywhen" };
  if (choice.engine === "searxng") {
    const url = new URL(choice.url);
    url.pathname = url.pathname.replace(/(\/search)?\/*$/, "/search");
    // It takes a word that begins so for a command: "!!g" sends the search elsewhere, and "<3" sets its time limit.
    url.searchParams.set("q", query.replace(/(?<!\S)[!:<]\S*/g, '"$&"'));
    url.searchParams.set("format", "json");
    if (url.username) {
      const login = percentDecoded(`${url.username}:${url.password}`);
      headers.authorization = `Basic ${Buffer.from(login).toString("base64")}`;
    }
    return { url: url.href, headers };
  }
  if (choice.engine === "brave") {
    if (query.split(/\s+/).length > 50) throw new Error("Brave Search takes at most 50 words. Shorten the query.");
    const parameters = new URLSearchParams({ q: query, count: `${MOST_RESULTS}`, text_decorations: "false" });
    return {
      url: `https://api.search.brave.com/res/v1/web/search?${parameters}`,
      headers: { ...headers, "x-subscription-token": choice.apiKey },
    };
  }
  return {
    url: "https://api.tavily.com/search",
    headers: { ...headers, authorization: `Bearer ${choice.apiKey}`, "content-type": "application/json" },
    body: JSON.stringify({ query, max_results: MOST_RESULTS }),
  };
}

const words = z.string().catch("");
const Results = z.array(z.object({ url: words, title: words, content: words }));
const html = words.transform((text) => decodeHTML(text));
const BraveResult = z
  .object({ url: words, title: html, description: html })
  .transform(({ description, ...result }) => ({ ...result, content: description }));
type Reply = { results: z.infer<typeof Results>; unresponsive_engines?: string[][] };

export const REPLIES: Record<Engine, z.ZodType<Reply>> = {
  searxng: z.object({ results: Results, unresponsive_engines: z.array(z.array(words)).catch([]) }),
  // Without a hit, it leaves `web` out.
  brave: z
    .object({ type: z.literal("search"), web: z.object({ results: z.array(BraveResult) }).nullish() })
    .transform(({ web }) => web ?? { results: [] }),
  tavily: z.object({ results: Results }),
};

const CHECK_KEY = "Check the key in Settings.";
const USED_UP = "The plan's searches are used up.";

/** By HTTP status. */
export const ADVICE: Record<Engine, Record<number, string>> = {
  searxng: {
    401: "Put the name and password into its address, as in https://name:password@host.",
    403: "SearXNG answers so until its JSON format is switched on: add json to search.formats in its settings.yml.",
    429: "Its limiter takes Saywhen for a bot. Let this server's address pass, or switch the limiter off.",
  },
  brave: { 401: CHECK_KEY, 402: USED_UP, 422: CHECK_KEY, 429: "Searches came too fast for the plan, or are used up." },
  tavily: { 401: CHECK_KEY, 429: "Searches came too fast for the plan.", 432: USED_UP, 433: USED_UP },
};
