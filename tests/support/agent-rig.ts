// The real agent over a real database and a loopback model server, with tools that a test can hold and release.
import { once } from "node:events";
import { readUIMessageStream } from "ai";
import { afterAll, beforeAll, expect } from "vitest";
import { z } from "zod";
import type { Agent, AnswerOptions, AttemptOptions, Prompt, RunStream } from "../../lib/agent/agent.ts";
import { startAgent } from "../../lib/agent/start-agent.ts";
import { chatExtensions } from "../../lib/chats/extensions/chat-extensions.ts";
import type { Database } from "../../lib/db/database.ts";
import { documentsIn } from "../../lib/db/documents.ts";
import { delegationCapability } from "../../lib/delegation/capability.ts";
import { delegateTool } from "../../lib/delegation/delegate-tool.ts";
import { fileStore } from "../../lib/files/file-store.ts";
import { tellOfEdits } from "../../lib/files/tell-of-edits.ts";
import { openModels } from "../../lib/models/open-models.ts";
import type { ChatChunk, ChatMessage } from "../../lib/protocol/messages.ts";
import type { Profile } from "../../lib/protocol/providers.ts";
import type { Answer, Receipt } from "../../lib/protocol/receipt.ts";
import { readSettings } from "../../lib/settings/read-settings.ts";
import { openMeter } from "../../lib/spending/open-meter.ts";
import { defineTool } from "../../lib/tools/define-tool.ts";
import { openToolbox } from "../../lib/tools/open-toolbox.ts";
import type { ToolContext } from "../../lib/tools/tool.ts";
import { openTestDatabase } from "./database.ts";
import { type ModelRequest, type ModelServer, type Script, type Step, startModelServer } from "./model-server.ts";

export const endingOf = ({ status, reason }: Receipt) => (reason ? `${status}: ${reason}` : status);
export const outcomesOf = ({ calls }: Receipt) => calls.map(({ outcome }) => outcome);
export const textOf = (message?: ChatMessage) =>
  message?.parts.map((part) => (part.type === "text" ? part.text : "")).join("");
export const remindersIn = (request: ModelRequest) =>
  request.texts("user").map((text) => text.split("<system-reminder>").length - 1);

const chats = new Map<string, TestChat>();

/** `mode`: "hold" waits for a release or the abort, "stubborn" only for a release, "ask" and "form" for a person. */
const ToolInput = z.object({
  label: z.string(),
  mode: z.enum(["hold", "stubborn", "ask", "form", "fail"]).optional(),
  times: z.number().optional(),
  /** Files to write first, each with the label as its text. */
  files: z.array(z.string()).optional(),
});

async function act({ label, mode, times = 1, files }: z.infer<typeof ToolInput>, context: ToolContext) {
  const chat = chats.get(context.chatId)!;
  chat.record(`start ${label}`);
  context.signal.addEventListener("abort", () => chat.has(`effect ${label}`) || chat.record(`cancel ${label}`));
  if (files) await context.files.writeAll(files.map((name) => ({ name, content: label })));
  if (mode === "fail") throw new Error(`${label} broke`);
  if (mode === "ask") return `heard ${JSON.stringify(await context.ask({ message: `${label}?` }))}`;
  if (mode === "form") return context.ask({ message: label, schema: { type: "object" } });
  if (mode) {
    context.print(`working on ${label}`);
    await Promise.race([chat.saw(`release ${label}`), ...(mode === "hold" ? [once(context.signal, "abort")] : [])]);
    if (mode === "hold") context.signal.throwIfAborted();
  }
  chat.record(`effect ${label}`);
  return `did ${label}`.repeat(times);
}

const TOOLS = [{ name: "write" }, { name: "read", readOnly: true }, { name: "publish", needsApproval: true }].map(
  (tool) => defineTool({ ...tool, description: tool.name, input: ToolInput, execute: act }),
);

/** Without what no reader sees: keys that have no value, and an approval that the call has moved past. */
function comparable(message: ChatMessage) {
  const copy = JSON.parse(JSON.stringify(message));
  for (const part of copy.parts) if (!/^approval-|^output-denied/.test(part.state)) delete part.approval;
  return copy;
}

/** Reads a stream as the AI SDK's client does. */
export class Reader {
  readonly chunks: ChatChunk[] = [];
  message: ChatMessage | undefined;
  readonly finished: Promise<void>;
  readonly chat: TestChat;
  readonly runId: string;

  constructor(chat: TestChat, source: RunStream, message?: ChatMessage) {
    this.chat = chat;
    this.runId = source.runId;
    const stream = new ReadableStream<ChatChunk>({
      pull: async (controller) => {
        const chunks = await source.next();
        if (!chunks) return controller.close();
        this.chunks.push(...chunks);
        for (const chunk of chunks) controller.enqueue(JSON.parse(JSON.stringify(chunk)));
      },
    });
    const onError = (error: unknown) => {
      if (this.chunks.at(-1)?.type !== "error") chat.faults.push(error);
    };
    this.finished = (async () => {
      for await (this.message of readUIMessageStream<ChatMessage>({
        stream,
        message: structuredClone(message),
        onError,
      }));
    })();
  }

  sees(text: string) {
    return expect.poll(() => JSON.stringify(this.chunks)).toContain(text);
  }

  /** Waits for the stream's end, and checks that a reload shows what the stream did. */
  async end() {
    await this.finished;
    expect(this.chat.faults).toEqual([]);
    const { messages } = await this.chat.commands.transcript();
    expect(comparable(messages.findLast(({ id }) => id === this.runId)!)).toEqual(comparable(this.message!));
    return this.message!.metadata!;
  }
}

export class TestChat {
  /** What happened to its calls, such as "start a", "cancel a" and "effect a". */
  readonly happened: string[] = [];
  readonly faults: unknown[] = [];
  readonly script: Script;
  agent: Agent;
  #waiters: (() => void)[] = [];

  constructor(agent: Agent, script: Script) {
    this.agent = agent;
    this.script = script;
    chats.set(script.tag, this);
  }

  get id() {
    return this.script.tag;
  }
  get commands() {
    return this.agent.chat(this.id, "user");
  }
  get calls() {
    return this.happened.filter((entry) => !entry.startsWith("release"));
  }

  record(entry: string) {
    this.happened.push(entry);
    for (const wake of this.#waiters.splice(0)) wake();
  }
  has(entry: string) {
    return this.happened.includes(entry);
  }
  async saw(entry: string) {
    while (!this.has(entry)) await new Promise<void>((wake) => this.#waiters.push(wake));
  }
  release(label: string) {
    this.record(`release ${label}`);
  }

  async begin(text = "Go on.", options: AttemptOptions & Partial<Prompt> = {}) {
    const message = { parts: [{ type: "text" as const, text: `${text} ${this.id}` }] };
    return new Reader(this, await this.commands.prompt({ message, ...options }, options));
  }
  async send(text?: string, options?: AttemptOptions & Partial<Prompt>) {
    return (await this.begin(text, options)).end();
  }
  async last() {
    return (await this.commands.transcript()).messages.at(-1)!;
  }
  /** The text of each file of the selected branch. */
  async files(database: Database) {
    const stored = fileStore(database).ofChat(this.id, "user");
    const { files } = await this.commands.files();
    return Object.fromEntries(
      await Promise.all(files.map(async ({ id, name }) => [name, (await stored.read(id)).text])),
    );
  }
  /** Answers the hook of the call at `index`. */
  async answer(index: number, answer: Answer, options?: AnswerOptions) {
    const last = await this.last();
    return new Reader(
      this,
      await this.commands.answer(new Map([[last.metadata!.calls[index]!.id, answer]]), options),
      last,
    );
  }

  /** Shows that the chat is still usable, by sending to it. Gives the request that the model got for it. */
  async goesOn() {
    expect(endingOf(await this.send("One more."))).toBe("completed");
    expect(this.script.faults).toEqual([]);
    return this.script.requests.at(-1)!;
  }
}

export type Tap = (statement: string, parameters: unknown[], run: () => Promise<unknown[][]>) => Promise<unknown[][]>;

/** `profile` is read at each command, so a test may change it. */
export function agentOver(
  database: Database,
  model: ModelServer,
  env: Record<string, string> = {},
  tap?: Tap,
  profile: Partial<Profile> = {},
) {
  const settings = readSettings({ ...model.env, SAYWHEN_MCP_CONFIG: "/nonexistent/mcp.json", ...env });
  const documents = documentsIn(database);
  const models = openModels({ settings, documents });
  const tools = openToolbox({
    settings,
    documents,
    seal: String,
    unseal: String,
    revokeGrants: async () => {},
    tools: [...TOOLS, delegateTool],
  });
  const prepared = (statement: string, parameters: never[], roomFor?: number) =>
    tap?.(statement, parameters, () => database.prepared(statement, parameters, roomFor));
  const meter = openMeter({ database, cache: { onDrop() {} }, onError() {} });
  const agent = startAgent({
    meter,
    settings,
    database: tap ? ({ ...database, prepared } as Database) : database,
    models,
    tools,
    extensions: [
      ...chatExtensions(database),
      ...delegationCapability().extensions!({ hasOwnSystemText: false }),
      tellOfEdits,
    ],
    files: fileStore(database),
    profile: async () => ({ providers: [settings.provider!], onDisconnect: "stop", admin: true, ...profile }),
  });
  return {
    ...agent,
    async close() {
      await agent.close();
      await Promise.all([tools.close(), models.close(), meter.close()]);
    },
  };
}

/** For a `describe` block: one database, model server and agent for all of its tests. */
export function useRig(kind: Database["kind"]) {
  const agents: Agent[] = [];
  const rig = {
    database: undefined as unknown as Awaited<ReturnType<typeof openTestDatabase>>,
    model: undefined as unknown as ModelServer,
    chat: (...steps: Step[]) => new TestChat(agents[0]!, rig.model.script(...steps)),
    /** Another agent on the same database. On the embedded one, only one at a time may have runs going. */
    newAgent(env?: Record<string, string>, tap?: Tap, database: Database = rig.database) {
      agents.push(agentOver(database, rig.model, { SAYWHEN_LEASE_SECONDS: "3000", ...env }, tap));
      return agents.at(-1)!;
    },
    /** A chat with an agent of its own, whose queries pass through `tap`. */
    async ownChat(env: Record<string, string>, tap: Tap | undefined, ...steps: Step[]) {
      const chat = new TestChat(rig.newAgent(env, tap), rig.model.script(...steps));
      // Its first look for abandoned runs goes before any of its own.
      await rig.database.isReachable();
      return chat;
    },
  };
  beforeAll(async () => {
    [rig.database, rig.model] = await Promise.all([openTestDatabase(kind), startModelServer()]);
    rig.newAgent();
  });
  afterAll(async () => {
    await Promise.all(agents.map((agent) => agent.close()));
    // Nothing would ever delete these, not even deleting their chat.
    const leftBehind = await rig.database.prepared(
      "select draft from deltas where not exists (select from runs where key = run_key and owner is not null)",
      [],
    );
    await Promise.all([rig.database.close(), rig.model.close()]);
    expect(leftBehind).toEqual([]);
  });
  return rig;
}

/** Calls `then` once the first write that holds `text` has been committed, before the agent hears of that. */
export function afterWriting(text: string, then: () => unknown): Tap {
  let isDone = false;
  return async (_, parameters, run) => {
    const rows = await run();
    if (!isDone && parameters.join().includes(text)) {
      isDone = true;
      await then();
    }
    return rows;
  };
}
