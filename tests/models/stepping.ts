import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { openModels } from "../../lib/models/open-models.ts";
import { type ModelServer, startModelServer } from "../support/model-server.ts";

export const user = (...content) => ({
  role: "user",
  content: content.map((part) => (typeof part === "string" ? { type: "text", text: part } : part)),
});
export const assistant = (...content) => ({ ...user(...content), role: "assistant" });
export const image = (data) => ({
  type: "file",
  mediaType: "image/png",
  data: { type: "data", data: Buffer.from(data) },
});
export const tool = (name, inputSchema = { type: "object", properties: {} }) => ({
  type: "function",
  name,
  inputSchema,
});
export const called = (toolCallId, providerOptions?) => ({
  type: "tool-call",
  toolCallId,
  toolName: "look",
  input: {},
  providerOptions,
});
export const result = (toolCallId, output = { type: "text", value: "Seen." }) => ({
  role: "tool",
  content: [{ type: "tool-result", toolCallId, toolName: "look", output }],
});

export function memoryDocuments() {
  const stored = new Map();
  return {
    get: async (key) => structuredClone(stored.get(key)),
    set: async (key, value) => void stored.set(key, structuredClone(value)),
    setIfAbsent: async (key, value) => stored.get(key) ?? stored.set(key, value).get(key),
  };
}

export function open(settings = {}, documents = memoryDocuments()) {
  const models = openModels({ settings: { env: {}, stallSeconds: 60, ...settings }, documents });
  onTestFinished(() => models.close());
  return models;
}

export const never = new AbortController().signal;

/** Takes one step, and checks what every listener is promised. `on` hears of each event, and can abort. */
export async function step(model, prompt, { tools = [], on = () => {}, ...more } = {}) {
  const controller = new AbortController();
  const seen = { text: "", reasoning: "", parts: [], started: [], retries: [], result: undefined, error: undefined };
  const broken = [];
  let openPart: { type: string; text: string; providerOptions?: object } | undefined;
  const heard = (event) => {
    if (controller.signal.aborted) broken.push(`${event} after the abort`);
    on(event, () => controller.abort("stopped"), seen);
  };
  const partOf = (type) => {
    if (openPart?.type !== type) {
      openPart = { type, text: "" };
      seen.parts.push(openPart);
    }
    return openPart;
  };
  const inputs = new Map();
  const listener = {
    delta(kind, text) {
      if (text === "" || /[\ud800-\udbff]$/.test(text)) broken.push(`the delta ${JSON.stringify(text)}`);
      seen[kind] += text;
      partOf(kind).text += text;
      heard(kind);
    },
    markAsReasoning() {
      Object.assign(seen, { reasoning: seen.text, text: "" });
      openPart.type = "reasoning";
    },
    partEnd(kind, extras) {
      partOf(kind).providerOptions = extras;
      openPart = undefined;
      heard("partEnd");
    },
    callStart(name) {
      seen.started.push(name);
      heard("callStart");
    },
    callInput(key, _tool, piece) {
      inputs.set(key, (inputs.get(key) ?? "") + piece);
    },
    usage(soFar) {
      seen.usage = soFar;
    },
    retry(waitMs, message) {
      seen.retries.push({ waitMs, message });
      heard("retry");
    },
  };
  try {
    seen.result = await model.step({ prompt, tools, signal: controller.signal, ...more }, listener);
    seen.drafts = seen.result.calls.map(({ key }) => inputs.get(key));
    for (const call of seen.result.calls) delete call.key;
  } catch (error) {
    seen.error = error;
  }
  expect(broken).toEqual([]);
  return seen;
}

/** A model server for the file's tests, and a way to take one step against a script on it. */
export function useModelServer() {
  const fixture = {
    server: undefined as ModelServer,
    async ask(steps, { settings, question = "Go on.", ...options } = {}) {
      const script = fixture.server.script(...[steps].flat());
      const model = await open(settings).resolve([fixture.server.provider], {}, never);
      return { script, ...(await step(model, [user(script.tag, question)], options)) };
    },
  };
  beforeAll(async () => {
    fixture.server = await startModelServer();
  });
  afterAll(() => fixture.server.close());
  return fixture;
}
