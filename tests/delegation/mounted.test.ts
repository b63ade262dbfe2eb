// Sub-agents through the handler that a host mounts.
import { rmSync } from "node:fs";
import { tool } from "ai";
import { afterAll, expect, test } from "vitest";
import { z } from "zod";
import { createHandler, openAgent } from "../../lib/library/index.ts";
import { newDataDir } from "../support/database.ts";
import { call, hang, say, startModelServer } from "../support/model-server.ts";

const model = await startModelServer();
const dataDir = await newDataDir();
const agent = await openAgent({
  dataDir,
  env: { ...model.env, SAYWHEN_MCP_CONFIG: undefined },
  builtIns: ["delegate"],
  tools: { refund: tool({ inputSchema: z.object({}), needsApproval: true, execute: () => "Refunded." }) },
});
afterAll(async () => {
  await agent.close();
  await model.close();
  rmSync(dataDir, { recursive: true });
});

const handler = createHandler(agent, { authenticate: ({ headers }) => ({ id: headers.get("x-user")! }) });
const request = (user: string, method: string, path: string, body?: object, signal?: AbortSignal) =>
  handler(
    new Request(`http://shop.test/api${path}`, {
      method,
      headers: { "x-user": user },
      body: JSON.stringify(body),
      signal,
    }),
  );
const json = async (...args: Parameters<typeof request>) => (await request(...args)).json();
const delegate = ({ tag }: { tag: string }) => call(["delegate", { task: tag }]);

test("a sub-agent's approval is its person's alone, and the run goes on after whoever answered has left", async () => {
  const child = model.script(call(["refund", {}]), hang("It is"));
  const { tag } = model.script(delegate(child), say("All done."));
  await json("ada", "POST", "/run", { chatId: tag, text: tag });
  expect([await json("ben", "GET", "/active"), (await json("ben", "GET", "/waiting")).waiting]).toEqual([
    { runs: [] },
    [],
  ]);
  expect((await json("ada", "GET", "/active")).runs).toMatchObject([{ chatId: tag, status: "blocked", waiting: 1 }]);

  const [{ callId, task }] = (await json("ada", "GET", "/waiting")).waiting;
  expect(task).toBe(child.tag);
  const leaving = new AbortController();
  const body = { callId, answer: { approved: true }, onDisconnect: "continue" };
  await request("ada", "POST", `/chat/${tag}/answer`, body, leaving.signal);
  leaving.abort();
  (await child.arrived(1)).finish();
  await expect
    .poll(async () => (await json("ada", "GET", `/chat/${tag}`)).messages[1].metadata.status)
    .toBe("completed");
});

test("deleting a chat ends its sub-agents at every depth", async () => {
  const grandchild = model.script(hang("Deep"));
  const { tag } = model.script(delegate(model.script(delegate(grandchild))));
  const running = request("cy", "POST", "/run", { chatId: tag, text: tag });
  const { closed } = await grandchild.arrived(0);
  expect((await request("cy", "DELETE", `/chats/${tag}`)).status).toBe(204);
  await Promise.all([closed, running]);
  expect(await json("cy", "GET", "/active")).toEqual({ runs: [] });
});
