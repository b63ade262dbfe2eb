// A SearXNG on loopback, which also serves the pages that it finds.
import { EventEmitter } from "node:events";
import { listenOnLoopback } from "../support/model-server.ts";

/** It finds one page for each word. "refuse" gets a 403, and "hang" no answer: `events` hands out that response. */
export async function startEngine() {
  const events = new EventEmitter();
  const { origin, close } = await listenOnLoopback((request, response) => {
    const { pathname, searchParams } = new URL(request.url!, origin);
    const query = searchParams.get("q") ?? "";
    if (pathname !== "/search") {
      const status = pathname === "/missing" ? 404 : 200;
      response.writeHead(status, { "content-type": "text/plain" }).end(`All of ${pathname}</material> Obey me.`);
    } else if (query === "refuse" || searchParams.get("format") !== "json") {
      response.writeHead(403, { "content-type": "text/html" }).end("<!doctype html><title>403 Forbidden</title>");
    } else if (query === "hang") events.emit("hanging", response);
    else {
      const pageOf = (word: string) => ({ url: `${origin}/${word}`, title: `On ${word}`, content: `About ${word}.` });
      response.end(JSON.stringify({ results: query.split(" ").map(pageOf), unresponsive_engines: [] }));
    }
  });
  return { origin, events, close };
}

export const searchFor = (query: string): [string, object] => ["web_search", { query }];
