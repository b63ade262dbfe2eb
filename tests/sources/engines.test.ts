import { once } from "node:events";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { openHttp } from "../../lib/models/transport/http.ts";
import { fetchUrl } from "../../lib/tools/built-in/fetch-url.ts";
import { search } from "../../lib/web-search/search.ts";
import { listenOnLoopback } from "../support/model-server.ts";
import { outputOf } from "../tools/support.ts";
import { startEngine } from "./engine.ts";

const SEARXNG = { engine: "searxng", url: "http://ada:100%@search.test/searx/" } as const;
const BRAVE = { engine: "brave", apiKey: "brave-key" } as const;
const TAVILY = { engine: "tavily", apiKey: "tvly-key" } as const;
const signal = new AbortController().signal;

/** Whatever the engine's address, its requests go to a loopback server with these replies. After them, it hangs. */
async function standIn(choice, ...replies: [status: number, body: unknown][]) {
  const asked = [];
  const { origin, close } = await listenOnLoopback(async (request, response) => {
    Object.assign(asked.at(-1), { method: request.method, headers: request.headers, body: await text(request) });
    const [status, body] = replies.shift() ?? [];
    if (status) response.writeHead(status).end(typeof body === "string" ? body : JSON.stringify(body));
  });
  onTestFinished(close);
  function toLoopback() {
    const http = openHttp({});
    const send = (request, onText) => {
      asked.push({ url: new URL(request.url) });
      return http.send({ ...request, url: origin }, onText);
    };
    return { ...http, send };
  }
  return {
    asked,
    find: (query = "tides", seconds = 20) => search(choice, query, { connect: toLoopback, signal, seconds }),
  };
}

test("SearXNG gets words and no commands, and only web addresses are taken from it", async () => {
  const pages = Array.from({ length: 20 }, (_, at) => ({ url: `https://a.test/${at}`, title: "", content: null }));
  const results = [{ url: "javascript:alert(1)" }, { url: null }, ...pages];
  const { asked, find } = await standIn(SEARXNG, [200, { results }]);
  const found = await find("!!g 潮汐 & moon! <3");
  expect(found).toHaveLength(8);
  expect(found[0]).toEqual({ url: "https://a.test/0", title: "a.test", passage: "", isSearchResult: true });
  const [{ url, headers }] = asked;
  expect(url.pathname).toBe("/searx/search");
  expect(Object.fromEntries(url.searchParams)).toEqual({ q: '"!!g" 潮汐 & moon! "<3"', format: "json" });
  expect(headers.authorization).toBe(`Basic ${btoa("ada:100%")}`);
});

test("Brave is asked again if searches came too fast, and its snippets are HTML", async () => {
  const web = { results: [{ url: "https://a.test/", title: "Ebb &amp; flow", description: "It&#x27;s high." }] };
  const { asked, find } = await standIn(
    BRAVE,
    [429, { error: { code: "RATE_LIMITED" } }],
    [200, { type: "search", web }],
    [200, { type: "search" }],
  );
  expect(await find()).toMatchObject([{ title: "Ebb & flow", passage: "It's high." }]);
  expect(await find()).toEqual([]);
  expect(asked[0].url.href).toBe(
    "https://api.search.brave.com/res/v1/web/search?q=tides&count=8&text_decorations=false",
  );
  expect(asked[0].headers["x-subscription-token"]).toBe("brave-key");
  await expect(find("a ".repeat(51).trim())).rejects.toThrow(/at most 50 words/);
});

test("Tavily gets a POST with its key as a bearer token", async () => {
  const { asked, find } = await standIn(TAVILY, [200, { results: [{ url: "https://a.test/", content: "High." }] }]);
  expect(await find()).toMatchObject([{ passage: "High." }]);
  expect(asked[0]).toMatchObject({ method: "POST", headers: { authorization: "Bearer tvly-key" } });
  expect([asked[0].url.href, asked[0].body]).toEqual([
    "https://api.tavily.com/search",
    '{"query":"tides","max_results":8}',
  ]);
});

test.each([
  [SEARXNG, 403, "<html><title>Forbidden</title>", /403.*JSON format.*search\.formats/],
  [SEARXNG, 429, "Too Many Requests", /limiter/],
  [SEARXNG, 200, "<html>A sign-in page", /not SearXNG's list of results/],
  [SEARXNG, 200, { results: [], unresponsive_engines: [["mojeek", "timeout"]] }, /engines failed \(mojeek: timeout\)/],
  [BRAVE, 422, { error: { detail: "brave-key is invalid" } }, /\(\[key\] is invalid\)\. Check the key/],
  [TAVILY, 432, { detail: { error: "Over the limit" } }, /Over the limit.*used up/],
])("a refusal names its cause: %j, %i", async (choice, status, body, words) => {
  await expect((await standIn(choice, [status, body])).find()).rejects.toThrow(words);
});

test("an engine that hangs is given up", async () => {
  await expect((await standIn(TAVILY)).find("tides", 0.05)).rejects.toThrow(/Tavily did not answer within/);
});

/** A proxy that leads only to its own engine. */
async function proxiedEngine() {
  const engine = await startEngine();
  const { host, port } = new URL(engine.origin);
  const proxy = await listenOnLoopback((_, response) => response.writeHead(405).end());
  const tunnels: string[] = [];
  proxy.server.on("connect", async (request, client) => {
    tunnels.push(request.url);
    const upstream = connect(Number(port), "127.0.0.1");
    await once(upstream, "connect");
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    client
      .on("error", () => {})
      .pipe(upstream.on("error", () => {}))
      .pipe(client);
  });
  onTestFinished(() => void Promise.all([engine.close(), proxy.close()]));
  return { url: engine.origin, host, port, proxy: proxy.origin, tunnels };
}

test("a search takes the models' proxy, unless NO_PROXY names the engine", async () => {
  const { url, host, proxy, tunnels } = await proxiedEngine();
  for (const env of [{ HTTP_PROXY: proxy }, { HTTP_PROXY: proxy, NO_PROXY: "127.0.0.1" }]) {
    expect(await search({ engine: "searxng", url }, "tides", { connect: () => openHttp(env), signal })).toHaveLength(1);
    expect(tunnels).toEqual([host]);
  }
});

test("fetch_url checks a name before its proxy hears of it", async () => {
  const { url, host, port, proxy, tunnels } = await proxiedEngine();
  for (const refused of [url, `http://localhost:${port}/`]) {
    await expect(outputOf(fetchUrl([], undefined, proxy), { url: refused })).rejects.toThrow(/private or loopback/);
  }
  expect(tunnels).toEqual([]);
  expect(await outputOf(fetchUrl([host], undefined, proxy), { url: `${url}/tides` })).toContain("All of /tides");
  expect(tunnels).toEqual([host]);
});
