import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { buffer, json } from "node:stream/consumers";
import { DefaultChatTransport } from "ai";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { startApp } from "../support/app.ts";
import { labTool } from "../support/mcp-lab.ts";
import { call, hang, listenOnLoopback, MODEL_KEY, refuse, say, silence } from "../support/model-server.ts";
import { appForFile, chatBody, expectEnding, sdkChat, storedAnswer, textIn } from "./support.ts";

let spans = "";
const collector = await listenOnLoopback(async (request, response) => {
  spans += `${request.url} ${await buffer(request)}`;
  response.end();
});
afterAll(collector.close);

const running = appForFile(() => ({
  SAYWHEN_MAX_REQUEST_SIZE: "2MB",
  OTEL_EXPORTER_OTLP_ENDPOINT: collector.origin,
  OTEL_BSP_SCHEDULE_DELAY: "50",
}));
const browserChat = (id: string) => sdkChat(id, new DefaultChatTransport({ api: `${running.app.url}/api/chat` }));

describe("POST /api/chat", () => {
  test("Stop closes the model's connection, and the stream ends with the receipt that is stored", async () => {
    const script = running.model.script(hang("Half an ans"));
    const chat = browserChat(script.tag);
    const streaming = chat.sendMessage({ text: script.tag });
    await expect.poll(() => textIn(chat.lastMessage)).toBe("Half an ans");
    const stop = await running.app.request("POST", `/api/chat/${script.tag}/stop`);
    await Promise.all([streaming, (await script.arrived(0)).closed]);
    expect(stop.json).toMatchObject({ status: "cancelled", reason: "user" });
    expect(chat.lastMessage?.metadata).toEqual(stop.json);
    expect((await storedAnswer(running.app, script.tag)).metadata).toEqual(stop.json);
  });

  test("leaving cancels the running tool", async () => {
    const script = running.model.script(call([labTool("write"), { label: "left", hold: true }]));
    const chat = browserChat(script.tag);
    void chat.sendMessage({ text: script.tag });
    await running.lab.saw("started", "left");
    await chat.stop();
    await running.lab.saw("cancelled", "left");
    await expectEnding(running.app, script.tag, "cancelled", "disconnected");
  });

  test("with onDisconnect continue, a watcher gets the rest", async () => {
    const script = running.model.script(hang("One "));
    const chat = browserChat(script.tag);
    void chat.sendMessage({ text: script.tag }, { body: { onDisconnect: "continue" } });
    await expect.poll(() => textIn(chat.lastMessage)).toBe("One ");
    await chat.stop();
    const watcher = browserChat(script.tag);
    const watching = watcher.resumeStream();
    await expect.poll(() => textIn(watcher.lastMessage)).toBe("One ");
    say("two")(await script.arrived(0));
    await watching;
    expect(textIn(watcher.lastMessage)).toBe("One two");
    expect((await running.app.request("GET", `/api/chat/${script.tag}/stream`)).status).toBe(204);
  });

  test("an approval and an answer go on in the same message", async () => {
    const calls = call([labTool("publish"), { label: "ok" }], ["ask_user", { question: "Tea?" }]);
    const script = running.model.script(calls, say("Both."));
    const chat = browserChat(script.tag);
    await chat.sendMessage({ text: script.tag });
    const [approval, question] = (await storedAnswer(running.app, script.tag)).metadata.calls;
    await chat.addToolApprovalResponse({ id: approval.id, approved: true });
    await chat.addToolOutput({ tool: "ask_user", toolCallId: question.id, output: "Green" });
    await chat.sendMessage();
    expect(chat.messages.map(textIn)).toEqual([script.tag, "Both."]);
    expect((await script.arrived(1)).texts("tool").join()).toMatch(/finished ok.*Green/s);
  });

  test("regenerating and editing make branches, which can be selected", async () => {
    const script = running.model.script(say("First"), say("Second"), say("Third"));
    const chat = browserChat(script.tag);
    await chat.sendMessage({ text: script.tag });
    const first = chat.lastMessage!.id;
    await chat.regenerate();
    await chat.sendMessage({ text: `${script.tag} edited`, messageId: chat.messages[0]!.id });
    expect((await script.arrived(2)).texts("user")).toEqual([`${script.tag} edited`]);
    const { json } = await running.app.request("POST", `/api/chat/${script.tag}/branch`, { runId: first });
    expect(json.messages.map(textIn)).toEqual([script.tag, "First"]);
    expect(json.branches[first]).toHaveLength(3);
    const details = await running.app.request("GET", `/api/chat/${script.tag}/runs/${first}`);
    expect(details.json).toMatchObject({ id: first, timeline: [{ kind: "step" }] });
  });

  test("a stream is neither compressed nor buffered, and ends with [DONE]", async () => {
    const { headers, text } = await running.app.request("POST", "/api/chat", chatBody("plain"));
    expect([headers.get("content-encoding"), headers.get("x-accel-buffering")]).toEqual([null, "no"]);
    expect(text).toMatch(/^data: \{"type":"start".*data: \[DONE\]\n\n$/s);
  });
});

describe("POST /api/run", () => {
  test("replies with the whole message, and names its chat", async () => {
    const script = running.model.script(say("Whole ", "answer."));
    const { json, headers } = await running.app.request("POST", "/api/run", `\ufeff{"text": "${script.tag}"}`);
    expect(textIn(json)).toBe("Whole answer.");
    expect(await storedAnswer(running.app, headers.get("x-chat-id")!)).toEqual(json);
  });

  test("a client that offers HTTP/2, as Java's does, gets an ordinary reply", async () => {
    const headers = { connection: "Upgrade, HTTP2-Settings", upgrade: "h2c", "http2-settings": "" };
    const request = httpRequest(`${running.app.url}/api/run`, { method: "POST", headers }).end('{"text": "Hello"}');
    const [response] = await once(request, "response");
    expect(await json(response)).toMatchObject({ metadata: { status: "completed" } });
  });

  test("an id may have characters that a URL escapes", async () => {
    const chatId = "ada@example.test:1";
    await running.app.request("POST", "/api/run", { chatId, text: "Hello" });
    expect((await running.app.request("GET", `/api/chat/${encodeURIComponent(chatId)}`)).json.id).toBe(chatId);
  });

  test("hanging up ends the run, and the log says 499", async () => {
    const script = running.model.script(silence);
    const client = new AbortController();
    const reply = running.app.request("POST", "/api/run", { chatId: script.tag, text: script.tag }, client);
    const request = await script.arrived(0);
    client.abort();
    await Promise.all([request.closed, expect(reply).rejects.toThrow()]);
    await expectEnding(running.app, script.tag, "cancelled", "disconnected");
    expect(running.app.log()).toContainEqual(expect.objectContaining({ path: "/api/run", status: 499 }));
  });
});

describe("a refused request changes nothing", () => {
  const deep = `${"[".repeat(100_000)}${"]".repeat(100_000)}`;

  test.each([
    ["not JSON", "{id:", /not valid JSON/],
    ["no object", "null", /^The body must be an object/],
    ["no messages", { id: "refused", messages: [] }, /"messages" must be/],
    [
      "a system message",
      { id: "refused", messages: [{ role: "system", parts: [] }] },
      /"role" must be "user" or "assistant"/,
    ],
    ["an id with a slash", chatBody("a/b"), /"id" must be/],
    ["a deadline that no timer holds", { ...chatBody("refused"), timeoutMs: 2 ** 31 }, /"timeoutMs" must be at most/],
    ["deep nesting", `{"id": "refused", "messages": ${deep}}`, /nested more than 200/],
  ])("%s", async (_, body, message) => {
    const { status, json } = await running.app.request("POST", "/api/chat", body);
    expect([status, json.error]).toMatchObject([400, { code: "malformed", message: expect.stringMatching(message) }]);
    expect((await running.app.request("GET", "/api/chat/refused")).status).toBe(404);
  });

  test("a path with a broken escape", async () => {
    const { status, json } = await running.app.request("GET", "/api/chat/100%");
    expect([status, json.error.code]).toEqual([400, "malformed"]);
  });

  test("brackets inside a text are no nesting", async () => {
    expect((await running.app.request("POST", "/api/run", { text: `\\"${deep}` })).status).toBe(200);
  });

  test.each([
    ["declared", { "content-length": "3000000" }, 1],
    ["undeclared", {}, 3_000_000],
  ])("a body of too large a size, %s, before its end", async (_, headers, sent) => {
    const request = httpRequest(`${running.app.url}/api/chat`, { method: "POST", headers });
    request.write(" ".repeat(sent));
    const [response] = await once(request, "response");
    expect([response.statusCode, await json(response)]).toMatchObject([
      413,
      { error: { message: expect.stringContaining("2 MB") } },
    ]);
    request.destroy();
  });

  test("a client that sends all of a large body still reads its refusal", async () => {
    expect((await running.app.request("POST", "/api/run", { text: "x".repeat(30_000_000) })).status).toBe(413);
  });

  test("an unknown route", async () => {
    expect((await running.app.request("POST", "/api/nothing/here")).json.error.code).toBe("not-found");
  });
});

test("a page has a policy with a new nonce on each of its scripts, and its scripts are compressed", async () => {
  const [page, again] = await Promise.all([running.app.request("GET", "/"), running.app.request("GET", "/")]);
  const [, nonce] = /script-src 'self' 'nonce-(\S+)';/.exec(page.headers.get("content-security-policy")!)!;
  expect(again.text).not.toContain(nonce);
  expect(page.text.match(/<script[^>]*>/g)!.filter((tag) => !tag.includes(`nonce="${nonce}"`))).toEqual([]);
  const script = await running.app.request("GET", /<script src="([^"]+)"/.exec(page.text)![1]!);
  expect([page, script].map(({ headers }) => headers.get("content-encoding"))).toEqual(["gzip", "gzip"]);
});

test("the log and the spans tell of a run, and hold none of its text and no key", async () => {
  const failure = refuse(400, `Bad prompt "my diary" for ${MODEL_KEY}`);
  const script = running.model.script(call([labTool("read"), { text: "my diary" }]), failure);
  await running.app.request("POST", "/api/run", { chatId: "logged", text: `my diary ${script.tag}` });
  await running.app.request("GET", "/api/search?q=diary");
  const ending = { msg: "run ended", chatId: "logged", status: "failed", reason: "provider", calls: ["done"] };
  await expect.poll(() => running.app.log()).toContainEqual(expect.objectContaining({ path: "/api/search" }));
  expect(running.app.log().filter(({ chatId }) => chatId === "logged")).toMatchObject([ending]);
  await expect.poll(() => spans).toMatch(/^\/v1\/traces .*saywhen.*logged/s);
  expect(running.app.output + spans).not.toMatch(new RegExp(`diary|${MODEL_KEY}`));
});

test("a wrong setting, a taken port or a folder in use stops the start with its reason", async () => {
  const { PORT, SAYWHEN_DATA_DIR } = running.app.env;
  await expect(startApp({ SAYWHEN_MAX_STEPS: "many" })).rejects.toThrow(
    /with 1:\nSAYWHEN_MAX_STEPS is "many": expected/,
  );
  await expect(startApp({ PORT })).rejects.toThrow(/Port \d+ is in use/);
  await expect(startApp({ SAYWHEN_DATA_DIR })).rejects.toThrow(/in use/);
});

test("SIGTERM ends each run, tells its client, and leaves no child", async () => {
  onTestFinished(async () => void (await running.app.start()));
  const script = running.model.script(call([labTool("write"), { label: "late", hold: true }]));
  const chat = browserChat(script.tag);
  const streaming = chat.sendMessage({ text: script.tag });
  const { pid } = await running.lab.saw("started", "late");
  expect(await running.app.shutDown()).toBe(0);
  await streaming;
  expect(chat.lastMessage?.metadata).toMatchObject({ reason: "shutdown", calls: [{ outcome: "interrupted" }] });
  expect(() => process.kill(pid, 0)).toThrow(/ESRCH/);
});
