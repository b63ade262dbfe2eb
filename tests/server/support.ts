import { AbstractChat, type ChatState, type ChatTransport, type UIMessage } from "ai";
import { afterAll, beforeAll, expect } from "vitest";
import type { Environment } from "../../lib/settings/variables.ts";
import { type App, startApp } from "../support/app.ts";
import { type McpLab, openMcpLab } from "../support/mcp-lab.ts";
import { startModelServer } from "../support/model-server.ts";

export type Running = { app: App; lab: McpLab; model: Awaited<ReturnType<typeof startModelServer>> };

/** One app, model server and MCP server for a whole file. */
export function appForFile(env: () => Environment = () => ({})): Running {
  const running = {} as Running;
  beforeAll(async () => {
    running.model = await startModelServer();
    running.lab = openMcpLab();
    running.app = await startApp({ ...running.model.env, SAYWHEN_MCP_CONFIG: running.lab.configFile, ...env() });
  });
  afterAll(async () => {
    await running.app?.close();
    await running.model.close();
    running.lab.close();
  });
  return running;
}

export const chatBody = (id: string, text = id) => ({
  id,
  messages: [{ id: "m", role: "user", parts: [{ type: "text", text }] }],
});

export const textIn = (message?: UIMessage) =>
  message?.parts.map((part) => (part.type === "text" ? part.text : "")).join("") ?? "";

export async function storedAnswer(app: App, chatId: string) {
  return (await app.request("GET", `/api/chat/${chatId}`)).json.messages?.at(-1);
}

export function expectEnding(app: App, chatId: string, status: string, reason: string) {
  return expect.poll(async () => (await storedAnswer(app, chatId))?.metadata).toMatchObject({ status, reason });
}

/** The class behind `useChat`. */
export function sdkChat(id: string, transport: ChatTransport<UIMessage>) {
  const state: ChatState<UIMessage> = {
    status: "ready",
    error: undefined,
    messages: [],
    snapshot: (value) => structuredClone(value),
    pushMessage: (message) => void state.messages.push(structuredClone(message)),
    popMessage: () => void state.messages.pop(),
    replaceMessage: (index, message) => void state.messages.splice(index, 1, structuredClone(message)),
  };
  return new (class extends AbstractChat<UIMessage> {})({ id, transport, state });
}

/** Makes an account, and returns the options for requests in its name. */
export async function signUp(app: App, name: string) {
  const account = { name, email: `${name}@example.test`, password: "a long enough phrase" };
  const reply = await app.request("POST", "/api/auth/sign-up/email", account, { headers: { origin: app.url } });
  expect(reply.status, reply.text).toBe(200);
  const cookies = reply.headers.getSetCookie().map((line) => line.split(";")[0]);
  return { headers: { cookie: cookies.join("; ") } };
}
