import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { changeChat } from "../../lib/chats/change-chat.ts";
import type { Profile } from "../../lib/protocol/providers.ts";
import { agentOver, endingOf, TestChat, useRig } from "../support/agent-rig.ts";
import { type ModelServer, startModelServer } from "../support/model-server.ts";

const rig = useRig("embedded");
const profile: Partial<Profile> = {};
let local: ModelServer;
let agent: ReturnType<typeof agentOver>;
const cloudProvider = () => ({ ...rig.model.provider, id: "cloud" });
const localProvider = () => ({ ...local.provider, id: "local" });

beforeAll(async () => {
  local = await startModelServer();
  agent = agentOver(rig.database, rig.model, {}, undefined, profile);
  await rig.database.isReachable();
});
beforeEach(
  () => void Object.assign(profile, { providers: [cloudProvider(), localProvider()], defaultModel: undefined }),
);
afterAll(() => Promise.all([agent.close(), local.close()]));

test("a chat on another provider than the task model's gets its title and summary from its own", async () => {
  const chat = new TestChat(agent, local.script());
  await chat.send("A secret.", { provider: "local", model: "main" });
  await expect.poll(() => chat.script.requests.at(-1)!.prompt).toContain("Write a title");
  await chat.commands.compact();
  expect(chat.script.requests.at(-1)!.prompt).toContain("Write a summary");
});

test("a chat on the task model's provider uses the task model", async () => {
  const chat = new TestChat(agent, rig.model.script());
  await chat.send();
  await chat.commands.compact();
  expect(chat.script.task.requests.at(-1)!.prompt).toContain("Write a summary");
});

test("a chat stays with the provider that first read it, and fails when that is gone", async () => {
  profile.providers = [localProvider()];
  const chat = new TestChat(agent, local.script());
  await chat.send();
  Object.assign(profile, { providers: [cloudProvider(), localProvider()], defaultModel: { provider: "cloud" } });
  await chat.send();
  expect(chat.script.requests.filter(({ body }) => body.tools)).toHaveLength(2);
  profile.providers = [cloudProvider()];
  const receipt = await chat.send();
  expect([endingOf(receipt), receipt.error]).toEqual(["failed: provider", expect.stringContaining("Choose a model")]);
});

test("a chat that names no provider goes on where its last step went", async () => {
  const chat = new TestChat(agent, local.script());
  await chat.send("A secret.", { provider: "local" });
  await changeChat(rig.database, "user", chat.id, { provider: null });
  await chat.send();
  expect((await chat.commands.transcript()).options.provider).toBe("local");
  expect(chat.script.requests.filter(({ body }) => body.tools)).toHaveLength(2);
});
