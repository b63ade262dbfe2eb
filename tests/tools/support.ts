import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { expect, onTestFinished } from "vitest";
import { openToolbox } from "../../lib/tools/open-toolbox.ts";
import { eventually, openMcpLab } from "../support/mcp-lab.ts";

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "saywhen-tools-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function newLab(options = {}) {
  const lab = openMcpLab(options);
  onTestFinished(lab.close);
  return lab;
}

export function memoryDocuments() {
  const rows = new Map();
  return {
    rows,
    get: async (key) => (rows.has(key) ? JSON.parse(rows.get(key)) : undefined),
    set: async (key, value) => void rows.set(key, JSON.stringify(value)),
    update: async (key, initial, change) =>
      void rows.set(key, JSON.stringify(change(rows.has(key) ? JSON.parse(rows.get(key)) : initial))),
  };
}

export function memoryFiles() {
  const stored = new Map();
  const files = {
    stored,
    list: async () => [...stored.values()].map(({ ref }) => ref),
    read: async (name) => stored.get(name)?.content,
    async bytes(name) {
      const content = stored.get(name)?.content;
      return content && Readable.from([Buffer.from(content.text ?? content.data)]);
    },
    writeAll: (writes) => Promise.all(writes.map(({ name, content }) => files.write(name, content))),
    async write(name, data) {
      const [kind, mediaType] = typeof data === "string" ? ["text", "text/plain"] : ["image", "image/png"];
      const ref = { id: crypto.randomUUID(), name, mediaType, size: Buffer.byteLength(data), kind };
      stored.set(name, { ref, content: kind === "text" ? { kind, text: data } : { kind, data, mediaType } });
      return ref;
    },
  };
  return files;
}

/** Starts a call as the loop would, and keeps all that the tool does with its context. */
export function begin(tool, input = {}, overrides = {}) {
  const controller = new AbortController();
  const call = { printed: "", progress: [], questions: [], stop: () => controller.abort(new Error("Stopped")) };
  const context = {
    signal: controller.signal,
    callId: crypto.randomUUID(),
    chatId: "chat",
    files: memoryFiles(),
    cite() {},
    print(text) {
      call.printed += text;
    },
    progress: (progress) => call.progress.push(progress),
    ask: (question) =>
      new Promise((answer, reject) => {
        call.questions.push({ ...question, answer });
        controller.signal.addEventListener("abort", () => reject(controller.signal.reason));
      }),
    ...overrides,
  };
  expect(tool.check(input)).toBeUndefined();
  const result = tool.execute(input, context);
  result.catch(() => {});
  const question = () => eventually("a question was asked", () => call.questions.at(-1));
  return Object.assign(call, { result, question, files: context.files });
}

export const outputOf = async (...call) => (await begin(...call).result).output;

export function newToolbox(mcpServers = {}, { settings = {}, timing = {}, ...options } = {}) {
  const file = join(temporaryFolder(), "mcp.json");
  writeFileSync(file, JSON.stringify({ mcpServers }));
  const toolbox = openToolbox({
    settings: { mcpConfigFile: file, env: {}, shell: false, fetchAllowedHosts: [], ...settings },
    documents: memoryDocuments(),
    seal: (text) => Buffer.from(text).toString("hex"),
    unseal: (sealed) => Buffer.from(sealed, "hex").toString(),
    revokeGrants: async () => {},
    // Nobody has connected a server.
    authorizations: { heads: async () => [], onChange() {}, remove: async () => {} },
    // No test depends on how fast a process starts.
    timing: { waitMs: 60_000, ...timing },
    ...options,
  });
  onTestFinished(toolbox.close);
  const list = (request = {}) =>
    toolbox.list({ signal: new AbortController().signal, admin: true, demo: false, ...request });
  return {
    ...toolbox,
    file,
    list,
    names: async (request) => (await list(request)).map(({ name }) => name),
    tool: async (name, request) => (await list(request)).find((tool) => tool.name === name),
    state: async (name) => (await toolbox.mcp.overview()).servers.find((server) => server.name === name),
  };
}

export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    // In a container, nobody may ever collect an orphan that has ended.
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

export const ended = (pid) => eventually(`process ${pid} ended`, () => !isAlive(pid));

/** A loopback server for one test. */
export async function serve(handle) {
  const server = createServer(handle).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address();
  return { server, port, url: `http://127.0.0.1:${port}` };
}
