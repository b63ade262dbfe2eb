import { once } from "node:events";
import { WebSocketChatTransport } from "ai";
import { expect, onTestFinished, test } from "vitest";
import { type ClientOptions, WebSocket } from "ws";
import { hang, say, silence } from "../support/model-server.ts";
import { appForFile, chatBody, expectEnding, sdkChat, storedAnswer, textIn } from "./support.ts";

const running = appForFile(() => ({ SAYWHEN_LEASE_SECONDS: "3", SAYWHEN_MAX_REQUEST_SIZE: "1MB" }));

function sdkTransport() {
  const transport = new WebSocketChatTransport({ url: `${running.app.url}/api/live`, webSocket: WebSocket as never });
  onTestFinished(() => transport.close());
  return transport;
}

async function connect(options?: ClientOptions) {
  const socket = new WebSocket(`${running.app.url}/api/live`, options);
  const frames: Record<string, unknown>[] = [];
  socket.on("message", (data) => frames.push(JSON.parse(String(data))));
  onTestFinished(() => socket.terminate());
  await once(socket, "open");
  return { socket, frames, send: (frame: object) => socket.send(JSON.stringify(frame)) };
}

test("one socket carries many runs: an abort is Stop for its own, and closing disconnects the rest", async () => {
  const transport = sdkTransport();
  const chats = Array.from({ length: 12 }, (_, n) => sdkChat(running.model.script(hang(`Run ${n}`)).tag, transport));
  for (const chat of chats) void chat.sendMessage({ text: chat.id }, { body: { runId: `run-of-${chat.id}` } });
  await expect.poll(() => chats.map((chat) => textIn(chat.lastMessage))).toEqual(chats.map((_, n) => `Run ${n}`));
  const [stopped, ...rest] = chats;
  await stopped!.stop();
  await expectEnding(running.app, stopped!.id, "cancelled", "user");
  for (const { id } of rest) {
    expect(await storedAnswer(running.app, id)).toMatchObject({ id: `run-of-${id}`, metadata: { status: "running" } });
  }
  transport.close();
  for (const { id } of rest) await expectEnding(running.app, id, "cancelled", "disconnected");
});

test("resume replays a running run, and a watcher's abort stops nothing", async () => {
  const script = running.model.script(hang("One "));
  const [owner, leaver, stayer] = [0, 1, 2].map(() => sdkChat(script.tag, sdkTransport()));
  const streaming = owner!.sendMessage({ text: script.tag });
  const request = await script.arrived(0);
  const watching = [leaver!.resumeStream(), stayer!.resumeStream()];
  await expect.poll(() => textIn(leaver!.lastMessage) + textIn(stayer!.lastMessage)).toBe("One One ");
  await leaver!.stop();
  await storedAnswer(running.app, script.tag);
  say("two")(request);
  await Promise.all([streaming, ...watching]);
  expect(stayer!.lastMessage).toMatchObject({ metadata: { status: "completed" } });
  expect(textIn(stayer!.lastMessage)).toBe("One two");
  expect(await sdkTransport().reconnectToStream({ chatId: script.tag })).toBeNull();
});

test("an abort that overtakes its run's start is still Stop", async () => {
  const { tag } = running.model.script(silence);
  const { send, frames } = await connect();
  send({ type: "send", requestId: "1", ...chatBody(tag) });
  send({ type: "abort", requestId: "1" });
  await expect.poll(() => frames.at(-1)).toEqual({ type: "end", requestId: "1" });
  await expectEnding(running.app, tag, "cancelled", "user");
});

test("a refusal ends only its own request", async () => {
  const { send, frames } = await connect();
  send({ type: "send", requestId: "bad", ...chatBody("socket"), body: { timeoutMs: -1 } });
  await expect.poll(() => frames).toMatchObject([{ type: "error", requestId: "bad", status: 400, code: "malformed" }]);
  send({ type: "send", requestId: "good", ...chatBody("socket") });
  await expect.poll(() => frames.at(-1)).toEqual({ type: "end", requestId: "good" });
});

test.each([
  ["is not JSON", "hello", 1008],
  ["has no type", '{"requestId": "1"}', 1008],
  ["is too large", " ".repeat(2_000_000), 1009],
])("a frame that %s closes the socket", async (_, frame, code) => {
  const { socket } = await connect();
  socket.send(frame);
  expect((await once(socket, "close"))[0]).toBe(code);
});

test("another site's page cannot connect", async () => {
  await expect(connect({ origin: "http://other.test" })).rejects.toThrow(/403/);
  await expect(connect({ headers: { host: "other.test" } })).rejects.toThrow(/403/);
});

test("a peer that answers no ping loses its run, and one that does stays", async () => {
  const { tag } = running.model.script(silence);
  const alive = await connect();
  const dead = await connect({ autoPong: false });
  dead.send({ type: "send", requestId: "1", ...chatBody(tag) });
  await expectEnding(running.app, tag, "cancelled", "disconnected");
  expect(alive.socket.readyState).toBe(WebSocket.OPEN);
});

test("a shutdown delivers each run's ending before it closes the socket", async () => {
  onTestFinished(async () => void (await running.app.start()));
  const script = running.model.script(silence);
  const { socket, send, frames } = await connect();
  send({ type: "send", requestId: "1", ...chatBody(script.tag) });
  await script.arrived(0);
  const [[code]] = await Promise.all([once(socket, "close"), running.app.shutDown()]);
  expect([code, frames.at(-1)?.type]).toEqual([1001, "end"]);
  expect(JSON.stringify(frames)).toContain('"reason":"shutdown"');
});
