// What the agent really sends to each API: after a Stop, after a restart, and after another model's turn.
import { randomUUID } from "node:crypto";
import { readUIMessageStream, simulateReadableStream, type UIMessage } from "ai";
import { eq, sql } from "drizzle-orm";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { startAgent } from "../../lib/agent/start-agent.ts";
import { openChats } from "../../lib/chats/open-chats.ts";
import { documentsIn } from "../../lib/db/documents.ts";
import { chats as chatRows } from "../../lib/db/schema/chats.ts";
import { openModels } from "../../lib/models/open-models.ts";
import { LOCAL_USER } from "../../lib/protocol/providers.ts";
import { readSettings } from "../../lib/settings/read-settings.ts";
import { openMeter } from "../../lib/spending/open-meter.ts";
import { openToolbox } from "../../lib/tools/open-toolbox.ts";
import { openTestDatabase } from "../support/database.ts";
import { hang, say } from "../support/model-server.ts";
import { anthropic } from "./stand-ins/anthropic.ts";
import { google } from "./stand-ins/google.ts";
import { responses } from "./stand-ins/responses.ts";
import { startStandIn } from "./stand-ins/stand-in.ts";
import { useModelServer } from "./stepping.ts";

const STAND_INS = Object.entries({ responses, anthropic, google });
const CALLING = {
  reasoning: ["H", "m."],
  text: ["Let me ", "see."],
  calls: [
    ["list_files", {}],
    ["list_files", {}],
  ],
};
const ANSWERING = { reasoning: ["S", "o."], text: ["No ", "files."] };
const fixture = useModelServer();

let database: Awaited<ReturnType<typeof openTestDatabase>>;
beforeAll(async () => {
  database = await openTestDatabase("embedded");
});
afterAll(() => database.close());

function start(providers) {
  const settings = readSettings({ SAYWHEN_DATA_DIR: database.settings.dataDir, SAYWHEN_TASK_MODEL: "task" });
  const documents = documentsIn(database);
  const models = openModels({ settings, documents });
  const tools = openToolbox({ settings, documents, seal: String, unseal: String, revokeGrants: async () => {} });
  const chats = openChats({ database, onError() {} });
  const profile = async () => ({ providers, onDisconnect: "stop", admin: true });
  const meter = openMeter({ database, cache: { onDrop() {} }, onError() {} });
  const agent = startAgent({ meter, settings, database, models, tools, extensions: [], files: chats.files, profile });
  async function close() {
    await agent.close();
    await Promise.all([tools.close(), models.close(), meter.close(), chats.close()]);
  }
  onTestFinished(close);
  return { chat: (id = randomUUID()) => agent.chat(id, LOCAL_USER), close };
}

const send = (chat, text, choice = {}) => chat.prompt({ ...choice, message: { parts: [{ type: "text", text }] } });

async function ended(stream) {
  while (await stream.next());
  return stream.message().metadata;
}

const shown = ({ parts }) => parts.map((part) => part.text ?? "").join("");

describe.each(STAND_INS)("%s", (api, standIn) => {
  test("gets a valid history after a Stop at any event of a run with reasoning and calls", async () => {
    const server = await startStandIn(api, standIn);
    const agent = start([server.provider]);
    for (const [before, reply] of [
      [[], CALLING],
      [[CALLING], ANSWERING],
    ]) {
      for (let cut = 0, length = 1; cut < length; cut++) {
        const chat = agent.chat();
        const held = server.queue.requests.length + before.length;
        let sent = "";
        server.queue.add(...before.map(server.reply), (request) => {
          const events = server.eventsOf(reply, request);
          length = events.length;
          sent = JSON.stringify(events.slice(0, cut));
          server.send(request, events.slice(0, cut));
        });
        const stream = await send(chat, "Which files?");
        const request = await server.queue.arrived(held);
        const lastPiece = [...reply.reasoning, ...reply.text].findLast((piece) => sent.includes(`"${piece}"`)) ?? "";
        while (!shown(stream.message()).endsWith(lastPiece)) await stream.next();
        expect(await chat.stop()).toMatchObject({ status: "cancelled", reason: "user" });
        await request.closed;

        expect([(await ended(await send(chat, "Go on."))).status, server.faults]).toEqual(["completed", []]);
        const next = JSON.stringify(server.queue.requests.at(-1).body);
        expect(server.queue.requests).toHaveLength(held + 2);
        expect(next.includes(`${api}-secret`), "only a finished step is echoed").toBe(before.length > 0);
        if (reply.text.includes(lastPiece)) expect(next).toContain(lastPiece.trim());
      }
    }
  }, 60_000);

  test("gets its reasoning back when a hook is answered after a restart", async () => {
    const server = await startStandIn(api, standIn);
    server.queue.add(server.reply({ reasoning: ["Hm."], calls: [["ask_user", { question: "Tea?" }]] }));
    const id = randomUUID();
    const first = start([server.provider]);
    const { calls } = await ended(await send(first.chat(id), "Ask me."));
    await first.close();

    const answers = new Map([[calls[0].id, { output: "Yes" }]]);
    const { status } = await ended(await start([server.provider]).chat(id).answer(answers));
    expect([status, server.faults]).toEqual(["completed", []]);
    expect(JSON.stringify(server.queue.requests[1].body)).toContain(`${api}-secret`);
  });
});

test("a chat goes round all four APIs twice, and each gets only its own extras", async () => {
  const natives = await Promise.all(STAND_INS.map(([api, standIn]) => startStandIn(api, standIn)));
  const script = fixture.server.script();
  const compatible = { provider: fixture.server.provider, queue: script, faults: script.faults };
  const servers = [...natives, compatible];
  const chat = start(servers.map(({ provider }) => provider)).chat();

  for (const { provider, queue, reply } of [...servers, ...servers]) {
    if (reply) queue.add(reply(CALLING), reply(ANSWERING));
    else {
      queue.add((request) => {
        const extra_content = { google: { thought_signature: "scripted-secret" } };
        request.reasoning("scripted-secret");
        request.delta({ tool_calls: [{ function: { name: "list_files" }, extra_content }] });
        request.finish();
      });
    }
    const receipt = await ended(await send(chat, script.tag, { provider: provider.id }));
    expect([receipt.status, receipt.error]).toEqual(["completed", undefined]);
  }
  for (const { provider, queue, faults } of servers) {
    const secrets = JSON.stringify(queue.requests.map(({ body }) => body)).match(/\w+-secret/g);
    expect([new Set(secrets), faults]).toEqual([new Set([`${provider.id}-secret`]), []]);
  }
});

test("a chat that was stored without a provider stays with the one that it went to, or asks", async () => {
  const { provider: other, queue } = await startStandIn("anthropic", anthropic);
  const script = fixture.server.script();
  const forget = () =>
    database.orm.update(chatRows).set({ options: sql`options - 'provider'` }).where(eq(chatRows.id, script.tag));
  const sendWith = async (providers) => ended(await send(start(providers).chat(script.tag), script.tag));

  await sendWith([fixture.server.provider]);
  await forget();
  expect((await sendWith([other, fixture.server.provider])).status).toBe("completed");
  await forget();
  expect((await sendWith([other])).error).toMatch(/nothing was sent\. Choose a model/);
  expect([script.requests.length, queue.requests.length]).toEqual([2, 0]);
});

test("reasoning that only a closing tag marks is taken back from a reader's answer, and goes to no model", async () => {
  const script = fixture.server.script(hang("They want a river."));
  const chat = start([fixture.server.provider]).chat();
  const stream = await send(chat, script.tag);
  const chunks = [];
  while (!chunks.some(({ type }) => type === "text-delta")) chunks.push(...(await stream.next()));
  say("</think>", "The Nile.")(script.requests[0]);
  for (let more = []; more; more = await stream.next()) chunks.push(...more);

  let seen: UIMessage;
  for await (seen of readUIMessageStream({ stream: simulateReadableStream({ chunks }) }));
  const parts = [
    { type: "step-start" },
    { type: "reasoning", text: "They want a river." },
    { type: "text", text: "The Nile." },
  ];
  expect([seen.parts, (await chat.transcript()).messages.at(-1).parts]).toMatchObject([parts, parts]);
  await ended(await send(chat, "And?"));
  expect(JSON.stringify(script.requests[1].body)).not.toContain("They want");
});
