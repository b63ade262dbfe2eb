import { once } from "node:events";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { isAllowedHost, isPublicAddress } from "../../lib/tools/built-in/addresses.ts";
import { fetchUrl } from "../../lib/tools/built-in/fetch-url.ts";
import { docxOf, heading, paragraph } from "../files/samples.ts";
import { begin, outputOf, serve } from "./support.ts";

const LIMITS = { seconds: 30, megabytes: 0.1, redirects: 2 };
const tool = fetchUrl(["127.0.0.1"], LIMITS);

async function fetched(body, headers, status = 200) {
  const { url } = await serve((_, response) => response.writeHead(status, headers).end(body));
  return (await outputOf(tool, { url })).replaceAll(url, "SITE");
}

describe("addresses, as data", () => {
  test("only those of the open internet are public", () => {
    const others = `0.0.0.0 10.1.2.3 100.64.0.1 127.9.9.9 169.254.1.1 172.31.255.255 192.0.0.8 192.168.0.1 198.18.0.1
      224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::ffff:10.0.0.1 ::ffff:7f00:1 ::7f00:1 64:ff9b::a00:1 2002:a00:1::
      2001::1 fd12::1 fe80::1 fe80::1%eth0 fec0::1 ff02::1 name`;
    expect(others.split(/\s+/).filter(isPublicAddress)).toEqual([]);
    const open = ["93.184.215.14", "172.32.0.1", "::ffff:93.184.215.14", "2606:2800::1", "64:ff9b::5db8:d70e"];
    expect(open.filter(isPublicAddress)).toEqual(open);
  });

  test.each([
    ["wiki.test", "http://WIKI.test:8080/", true],
    ["wiki.test", "http://wiki.test.other.test/", false],
    ["wiki.test:443", "https://wiki.test/", true],
    ["wiki.test:8080", "http://wiki.test:8081/", false],
    ["http://wiki.test:8080/start", "http://wiki.test:8080/", true],
    ["::1", "http://[::1]:3/", true],
    ["[::1]:3", "http://[::1]:4/", false],
  ])("the entry %s and %s: %s", (entry, url, allowed) => {
    expect(isAllowedHost(new URL(url), [entry])).toBe(allowed);
  });
});

test("a loopback server hears nothing, however it is spelled, and also behind a redirect", async () => {
  let connections = 0;
  const inner = await serve((_, response) => response.end("private"));
  inner.server.on("connection", () => connections++);
  const outer = await serve((request, response) => response.writeHead(302, { location: request.url.slice(1) }).end());
  const guarded = fetchUrl([`127.0.0.1:${outer.port}`]);
  for (const host of ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"]) {
    for (const url of [`http://${host}:${inner.port}/`, `${outer.url}/http://${host}:${inner.port}/`]) {
      await expect(outputOf(guarded, { url })).rejects.toThrow(/private or loopback.*SAYWHEN_FETCH_ALLOWED_HOSTS/);
    }
  }
  expect(connections).toBe(0);
  await expect(outputOf(guarded, { url: "data:text/plain,hello" })).rejects.toThrow("Only http and https");
});

test("an article comes without its surroundings, and with its links, code and tables", async () => {
  const text = await fetched(
    `<!doctype html><html><head><title>Tides</title><script>track()</script></head><body><nav>Menu of the site</nav>
     <article><p>${"The tide comes in twice a day, and goes out again. ".repeat(15)}<a href="/moon">Why?</a></p>
     <pre><code class="language-py">high_tide()</code></pre>
     <table><tr><th>Port</th><th>Range</th></tr><tr><td>Brest</td><td>7 m</td></tr></table></article></body></html>`,
    { "content-type": "text/html" },
  );
  expect(text).toMatch(/^\[Left out: navigation\..*\n\n# Tides\n\nThe tide comes in/);
  expect(text).toContain("[Why?](SITE/moon)");
  expect(text).toContain("```py\nhigh_tide()\n```");
  expect(text).toContain("| Port | Range |\n| Brest | 7 m |");
  expect(text).not.toMatch(/track|Menu/);
});

test.each([
  ["a fragment", "<h1>Hello</h1>there", "text/html", "# Hello\n\nthere"],
  ["Windows-1252", Buffer.from("<meta charset=iso-8859-1><p>caf\xe9 \x80", "latin1"), "text/html", "café €"],
  ["Shift JIS", Buffer.from([0x93, 0xfa, 0x96, 0x7b]), "text/plain; charset=Shift_JIS", "日本"],
  ["a Latin-2 label", Buffer.from("<meta charset=latin2>\xb3\xf3d\xbc", "latin1"), "text/html", "łódź"],
  ["JSON", '{"a":"<b>"}', "application/json", '{"a":"<b>"}'],
  ["nothing", "", "text/html", "The page has no text. It may need JavaScript."],
])("%s", async (_, body, type, text) => {
  expect(await fetched(body, { "content-type": type })).toBe(text);
});

test("characters that could not be decoded are pointed out", async () => {
  expect(await fetched(Buffer.from("caf\xe9 noir", "latin1"), {})).toMatch(/could not be read.*\n\ncaf\ufffd noir$/);
});

test("what was left out can be asked for", async () => {
  const { url } = await serve((_, response) => response.end("<p>Bakery</p><footer>Open at 7</footer>"));
  expect(await outputOf(tool, { url })).toMatch(/^\[Left out: the footer\..*"everything": true.]\n\nBakery$/);
  expect(await outputOf(tool, { url, everything: true })).toBe("Bakery\n\nOpen at 7");
});

test("a Word document comes as Markdown", async () => {
  expect(await fetched(docxOf(heading("Tides") + paragraph("Low at noon")), {})).toBe("# Tides\n\nLow at noon");
});

test("a PDF comes as its text", async () => {
  const pdf = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R
  /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 38>> stream
BT /F 12 Tf 10 100 Td (Low tide) Tj ET
endstream endobj
trailer <</Root 1 0 R>>`;
  expect(await fetched(pdf, { "content-type": "application/octet-stream" })).toBe("Low tide");
});

test("an error page, binary data and a ring of redirects are errors", async () => {
  await expect(fetched("Gone fishing", {}, 404)).rejects.toThrow("HTTP 404.\n<material>\nGone fishing");
  await expect(fetched(Buffer.alloc(9), { "content-type": "audio/wav" })).rejects.toThrow("not text (audio/wav)");
  await expect(fetched("", { location: "/" }, 301)).rejects.toThrow("redirects more than 2 times");
});

test("the size limit holds after decompression", async () => {
  const text = await fetched(gzipSync("a".repeat(5e6)), { "content-encoding": "gzip" });
  expect(text).toMatch(/^\[Only the first 0.1 MB were read.]\na+\n\n\[The text has 104\d{3} characters/);
});

test("a page that never ends is closed by Stop, or else by the time limit", async () => {
  const { server, url } = await serve((_, response) => response.write("more to come"));
  const call = begin(tool, { url });
  const [, response] = await once(server, "request");
  const closed = once(response, "close");
  call.stop();
  await expect(call.result).rejects.toThrow("Stopped");
  await closed;
  const impatient = fetchUrl(["127.0.0.1"], { ...LIMITS, seconds: 0.2 });
  await expect(outputOf(impatient, { url })).rejects.toThrow("within 0.2 s");
});
