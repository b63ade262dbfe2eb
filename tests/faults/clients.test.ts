// What stands between the built app and its readers: a proxy, and a connection that takes nothing.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get, type IncomingMessage } from "node:http";
import { text as readText } from "node:stream/consumers";
import { expect, test } from "vitest";
import WebSocket from "ws";
import { hang, silence } from "../support/model-server.ts";
import { hasProgram, startNginx } from "../support/other-programs.ts";
import { endingOf, saying } from "../support/view.ts";
import { forTest, sees, send, storedAs, useServers } from "./support.ts";

const servers = useServers({ withPostgres: false });

/** The manual's own configuration, without TLS, and with little patience for silence. */
async function nginxBefore(upstream: string) {
  const { port } = await forTest(
    startNginx((site, _, port) =>
      site
        .replace(/listen .*;/, `listen 127.0.0.1:${port};`)
        .replace(/ssl_.*;/g, "")
        .replace(/proxy_pass .*;/, `proxy_pass ${upstream};`)
        .replace(/proxy_read_timeout .*;/, "proxy_read_timeout 14s;"),
    ),
  );
  return { url: `http://127.0.0.1:${port}` };
}

test.runIf(hasProgram("nginx"))("behind nginx words come one by one, silence is borne, and leaving stops", async () => {
  const app = await servers.app();
  const nginx = await nginxBefore(app.url);
  const silent = servers.model.script(silence);
  const patient = send(nginx, silent);
  await silent.arrived();
  // It gets no byte before its end, so its 504 shows when nginx has run out of patience.
  const unstreamed = servers.model.script(silence);
  const headers = { "content-type": "application/json" };
  const body = JSON.stringify({ chatId: unstreamed.tag, text: unstreamed.tag });
  const timedOut = fetch(`${nginx.url}/api/run`, { method: "POST", headers, body });

  const streamed = servers.model.script(hang("One. "));
  const view = send(nginx, streamed);
  await sees(view, "One.");
  streamed.requests[0]!.text("Two. ");
  await sees(view, "Two.");
  view.leave();

  const live = servers.model.script(hang("Live. "));
  const socket = new WebSocket(`${nginx.url.replace("http", "ws")}/api/live`, { origin: nginx.url });
  await once(socket, "open");
  socket.send(JSON.stringify({ type: "send", requestId: "1", ...saying(live.tag, live.tag) }));
  await live.arrived();
  socket.terminate();

  expect((await timedOut).status).toBe(504);
  for (const script of [streamed, live, unstreamed]) {
    await script.requests[0]!.closed;
    await storedAs(app, script, "cancelled: disconnected");
  }
  silent.requests[0]!.text("At last.");
  silent.requests[0]!.finish();
  await patient.ended;
  expect([patient.text, endingOf(patient.receipt)]).toEqual(["At last.", "completed"]);
});

test.runIf(process.platform === "linux")("readers that take nothing cost no memory, and miss nothing", async () => {
  const READERS = 40;
  const PIECES = 100;
  const PIECE = "word ".repeat(40_000);
  const app = await servers.app();
  const memory = () => Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${app.pid}/status`, "utf8"))![1]) * 1024;
  const script = servers.model.script(hang("Start "));
  const view = send(app, script);
  await sees(view, "Start");
  const stall = async () => (await once(get(`${app.url}/api/chat/${script.tag}/stream`), "response"))[0];
  const stalled: IncomingMessage[] = await Promise.all(Array.from({ length: READERS }, stall));

  const before = memory();
  const request = script.requests[0]!;
  for (let piece = 0; piece < PIECES; piece++) {
    request.text(PIECE);
    await expect.poll(() => view.text.length, { interval: 2 }).toBe(request.sent.length);
  }
  // A copy for each reader would be 800 MB, of which the system's own buffers take a part.
  expect(memory() - before).toBeLessThan((READERS * PIECES * PIECE.length) / 3);

  for (const reader of stalled.slice(1)) reader.destroy();
  request.finish();
  const late = await readText(stalled[0]!);
  expect([late.split("word ").length - 1, late.endsWith("data: [DONE]\n\n")]).toEqual([PIECES * 40_000, true]);
});
