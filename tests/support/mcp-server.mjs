// A scripted MCP server over stdio. It appends what happens to it to the file in MCP_LAB_RECORD.
// mcp-lab.ts describes its tools and options.
import { appendFileSync, existsSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const recordFile = process.env.MCP_LAB_RECORD;
const options = JSON.parse(process.env.MCP_LAB_OPTIONS ?? "{}");
const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
const COLOUR_FORM = {
  type: "object",
  properties: { colour: { type: "string", title: "Colour" } },
  required: ["colour"],
};

function record(event, label) {
  appendFileSync(recordFile, `${JSON.stringify({ event, label, pid: process.pid })}\n`);
}

function post(message) {
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
}

async function released(label, signal) {
  while (!existsSync(`${recordFile}.${encodeURIComponent(label)}`)) await sleep(10, null, { signal, ref: false });
}

const answers = new Map();
let questionCount = 0;
function askClient(params) {
  const id = `question-${++questionCount}`;
  post({ id, method: "elicitation/create", params });
  return new Promise((resolve) => answers.set(id, resolve));
}

const say = (text) => ({ content: [{ type: "text", text }] });

async function work({ label, hold, text = `finished ${label}`, times = 1 }, { signal }) {
  if (hold) await released(label, signal);
  record("effect", label);
  return say(text.repeat(times));
}

const behaviours = {
  write: work,
  read: work,
  publish: work,
  stubborn: (input) => work(input, {}),
  fail: ({ text = "It went wrong." }) => ({ ...say(text), isError: true }),
  crash: () => process.exit(3),
  async ask({ label, hold, text = "Which colour?", schema = COLOUR_FORM }) {
    if (hold) await released(label);
    record("asked", label);
    const { result, error } = await askClient({ message: text, requestedSchema: schema });
    record(result?.action ?? "refused", label);
    return say(JSON.stringify(result ?? error));
  },
  async withdraw({ label }) {
    void askClient({ message: "Which colour?", requestedSchema: COLOUR_FORM });
    post({ method: "notifications/cancelled", params: { requestId: `question-${questionCount}` } });
    return say(`withdrew ${label}`);
  },
  progress(input, call) {
    const params = { progressToken: call.progressToken, progress: 1, total: 2, message: "Halfway" };
    post({ method: "notifications/progress", params });
    return work(input, call);
  },
  image: () => ({ content: [...say("A dot.").content, { type: "image", mimeType: "image/png", data: PIXEL }] }),
  environment: () => say(JSON.stringify(process.env)),
  learn({ text }) {
    names.push(text);
    post({ method: "notifications/tools/list_changed" });
    return say(`learnt ${text}`);
  },
};
const names = options.tools ?? Object.keys(behaviours);

const describe = (name) => ({
  name,
  description: `The lab's ${name} tool.`,
  annotations: { readOnlyHint: name === "read" },
  inputSchema: {
    type: "object",
    properties: {
      label: { type: "string" },
      hold: { type: "boolean" },
      text: { type: "string" },
      times: { type: "integer" },
      schema: { type: "object" },
    },
  },
});

const calls = new Map();
const methods = {
  async initialize() {
    record("greeted");
    if (options.holdStart) await released("start");
    const capabilities = { tools: { listChanged: true } };
    return { protocolVersion: "2025-06-18", capabilities, serverInfo: { name: "lab", version: "1.0.0" } };
  },
  async "tools/list"() {
    record("listed");
    if (options.holdList) await released("list");
    return { tools: names.map(describe) };
  },
  async "tools/call"({ name, arguments: given, _meta }, id) {
    const input = { label: name, ...given };
    const controller = new AbortController();
    calls.set(id, { controller, label: input.label });
    record("started", input.label);
    return (behaviours[name] ?? work)(input, { signal: controller.signal, progressToken: _meta?.progressToken });
  },
  ping: () => ({}),
};

async function receive(message) {
  const { id, method, params } = message;
  if (method === undefined) return answers.get(id)?.(message);
  if (method === "notifications/cancelled" && calls.has(params.requestId)) {
    const { controller, label } = calls.get(params.requestId);
    controller.abort();
    record("cancelled", label);
  }
  if (id === undefined) return;
  if (!methods[method]) return post({ id, error: { code: -32601, message: `No method ${method}` } });
  try {
    post({ id, result: await methods[method](params, id) });
  } catch (error) {
    if (error.name !== "AbortError") throw error;
  } finally {
    calls.delete(id);
  }
}

if (options.linger) {
  process.on("SIGTERM", () => {});
  setTimeout(() => {}, 120_000);
}
process.stdout.on("error", () => {});
record("booted");
createInterface({ input: process.stdin }).on("line", (line) => receive(JSON.parse(line)));
