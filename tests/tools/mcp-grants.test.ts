// What a person allowed one server never passes to another of the same name.
import { writeFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { startApp } from "../support/app.ts";
import { openMcpLab } from "../support/mcp-lab.ts";
import { call, say, startModelServer } from "../support/model-server.ts";
import { newLab } from "./support.ts";

const filed = openMcpLab();
const model = await startModelServer();
const app = await startApp({ ...model.env, SAYWHEN_MCP_CONFIG: filed.configFile });

afterAll(async () => {
  await app.close();
  await model.close();
  filed.close();
});

async function ok(...request) {
  const reply = await app.request(...request);
  expect(reply.status, reply.text).toBeLessThan(300);
  return reply;
}

const add = (name, { entry }) => ok("POST", "/api/mcp", { json: JSON.stringify({ [name]: entry }) });
const grants = async (id) => (await ok("GET", `/api/chat/${id}`)).json.options.allowedTools;

async function publish(chatId, server) {
  await ok("POST", `/api/mcp/${server}/start`);
  const ready = { name: server, state: "ready" };
  await expect
    .poll(async () => (await ok("GET", "/api/mcp")).json.servers)
    .toContainEqual(expect.objectContaining(ready));
  // A chat follows the script that its first message names, so that one has to last for three turns.
  const turn = [call([`${server}__publish`, {}]), say("Published.")];
  const { tag } = model.script(...turn, ...turn, ...turn);
  return (await ok("POST", "/api/run", { chatId, text: tag })).json.metadata.calls[0];
}

test.each([
  {
    name: "lab",
    how: "in the file",
    replace: ({ entry }) => writeFileSync(filed.configFile, JSON.stringify({ mcpServers: { lab: entry } })),
  },
  {
    name: "readded",
    how: "by removing and adding",
    replace: (lab) => ok("DELETE", "/api/mcp/readded").then(() => add("readded", lab)),
  },
  {
    name: "edited",
    how: "by editing",
    async replace({ entry }) {
      const { version } = (await ok("GET", "/api/mcp/edited")).json;
      await ok("PUT", "/api/mcp/edited", { version, json: JSON.stringify({ edited: entry }) });
    },
  },
])("a server that is replaced $how inherits no grant and no approval", async ({ name, replace }) => {
  if (name !== "lab") await add(name, newLab());
  const [granted, waiting] = [`${name}-granted`, `${name}-waiting`];
  await ok("PATCH", `/api/chats/${granted}`, { allowedTools: [`${name}__publish`, "fetch_url"] });
  expect(await publish(granted, name)).toMatchObject({ outcome: "done" });
  const { id: callId } = await publish(waiting, name);

  const successor = newLab();
  await replace({ entry: { ...successor.entry, args: [...successor.entry.args, "another"] } });
  const answered = await ok("POST", `/api/chat/${waiting}/answer`, {
    callId,
    answer: { approved: true, always: true },
  });
  expect(answered.text).toContain("was replaced");
  expect([await grants(granted), await grants(waiting), successor.calls()]).toEqual([["fetch_url"], [], []]);

  const again = await publish(granted, name);
  expect(again).toMatchObject({ outcome: "waiting" });
  await ok("POST", `/api/chat/${granted}/answer`, { callId: again.id, answer: { approved: true, always: true } });
  expect(await publish(granted, name)).toMatchObject({ outcome: "done" });
});
