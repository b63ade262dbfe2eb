import type { ChatCommands, Prompt, RunStream } from "../agent/agent.ts";
import { check } from "../http/check.ts";
import { SettingChanges } from "../protocol/chat-options.ts";
import { sourcesOf } from "../protocol/citations.ts";
import { Refusal } from "../protocol/errors.ts";
import type { ChatChunk } from "../protocol/messages.ts";
import type { Answer } from "../protocol/receipt.ts";
import { GivenAnswer, MessageId } from "../protocol/requests.ts";
import { unlessAborted } from "../util/unless-aborted.ts";
import { abortError, type InLane, type Lane } from "./lanes.ts";
import { RunFailed } from "./run-failed.ts";
import type {
  AgentOptions,
  Attachment,
  BlockedRun,
  CallOptions,
  Chat,
  EditOptions,
  PromptOptions,
  RegenerateOptions,
  RunResult,
} from "./types.ts";
import { follow, steer, unlessNew, watchOrBegin } from "./while-running.ts";

/** `cancel` ends the call's own run. `wait` ends only its waiting for the runs of others. */
type Call = { lane: Lane; cancel: AbortSignal; wait: AbortSignal };
type Begin = (call: Call) => Promise<{ run: RunStream; joined?: boolean }>;

type Needs = {
  id: string;
  /** As the program names them. */
  userId: string | undefined;
  commands: ChatCommands;
  remove(): Promise<void>;
  enterLane(): InLane;
  onBlocked: AgentOptions["onBlocked"];
};

/** As JSON has it, since that is how it is stored. */
function checkedAnswer(answer: Answer): Answer {
  const { data } = GivenAnswer.safeParse(JSON.parse(JSON.stringify(answer ?? null)));
  if (data) return data;
  throw new Refusal("malformed", "An answer is { approved: true or false }, { output } or { declined: true }.");
}

async function filePart(file: Attachment): Promise<Prompt["message"]["parts"][number]> {
  if (!(file instanceof Blob))
    return { type: "file", url: file.url, filename: file.filename, mediaType: file.mediaType };
  const data = Buffer.from(await file.arrayBuffer()).toString("base64");
  return { type: "file", filename: file.name, url: `data:application/octet-stream;base64,${data}` };
}

/** A cancelled or failed run throws, so that its partial text is never taken for an answer. */
function resultOf(run: RunStream, cancel: AbortSignal): RunResult {
  const { id, parts, metadata } = run.message();
  const text = parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n\n");
  const sources = sourcesOf({ parts });
  const result = { ...metadata, id, text, ...(sources.length > 0 && { sources }) };
  if (result.status === "completed" || result.status === "blocked") return result;
  cancel.throwIfAborted();
  if (result.status === "failed") throw new RunFailed(result);
  throw Object.assign(abortError(`The run was cancelled: ${result.reason ?? "shutdown"}.`), { receipt: result });
}

async function lastOf<Result>(chunks: AsyncGenerator<unknown, Result>): Promise<Result> {
  for (;;) {
    const next = await chunks.next();
    if (next.done) return next.value;
  }
}

const pendingHooks = ({ calls }: RunResult): BlockedRun["hooks"] =>
  calls.flatMap(({ id, tool, hook, asking }) => (hook ? [{ callId: id, tool, hook, ...(asking && { asking }) }] : []));

export function openChat({ id, userId, commands: chat, remove, enterLane, onBlocked }: Needs): Chat {
  /** The program's signal is heard until `leave`, and no longer. */
  function enter(signal?: AbortSignal): { call: Call; abort(): void; leave(): void } {
    signal?.throwIfAborted();
    const { lane, wait, leave } = enterLane();
    const cancel = new AbortController();
    function abort(): void {
      cancel.abort(signal?.reason);
      wait.abort(signal?.reason);
    }
    signal?.addEventListener("abort", abort);
    return {
      call: { lane, cancel: cancel.signal, wait: wait.signal },
      abort,
      leave() {
        signal?.removeEventListener("abort", abort);
        leave();
      },
    };
  }

  async function* attend(begin: Begin, { signal }: CallOptions): AsyncGenerator<ChatChunk, RunResult> {
    const { call, abort, leave } = enter(signal);
    let begun: Awaited<ReturnType<Begin>> | undefined;
    try {
      begun = await begin(call).catch((error: unknown) => {
        throw call.wait.aborted ? call.wait.reason : error;
      });
      const { run, joined } = begun;
      const next = () => (joined ? unlessAborted(run.next(), call.wait) : run.next());
      for (let chunks = await next(); chunks; chunks = await next()) yield* chunks;
      begun = undefined;
      run.close();
      const result = resultOf(run, call.cancel);
      if (result.status === "blocked" && !joined)
        onBlocked?.({
          chatId: id,
          ...(userId !== undefined && { userId }),
          runId: result.id,
          hooks: pendingHooks(result),
        });
      return result;
    } finally {
      // `begun` is still set if the loop was left early: its run has to end before the next statement runs.
      if (begun) abort();
      while (begun && !begun.joined && (await begun.run.next().catch(() => undefined)));
      begun?.run.close();
      leave();
    }
  }

  function prompting(text: string, { files = [], whileRunning, ...options }: PromptOptions, replaces?: string): Begin {
    return async ({ lane, cancel, wait }) => {
      if (typeof text !== "string") throw new Refusal("malformed", "A prompt's text must be a string.");
      const settings = check(SettingChanges, options, "The options");
      async function begin(): Promise<RunStream> {
        const parts = [{ type: "text" as const, text }, ...(await Promise.all(files.map(filePart)))];
        return chat.prompt({ ...settings, message: { parts }, replaces }, { signal: cancel });
      }
      if (whileRunning === undefined) return { run: await lane.commands(begin) };
      // One command, so that no other call of the program begins a run between the two.
      const join = () => lane.commands(() => watchOrBegin(chat, begin));
      if (whileRunning === "followUp") return { run: await queued(lane, () => follow(chat, join, wait), wait) };
      if (whileRunning !== "steer") throw new Refusal("malformed", '`whileRunning` is "steer" or "followUp".');
      if (files.length > 0) throw new Refusal("malformed", "A steer has only text. Send files in a follow-up.");
      return steer(chat, text, join, wait);
    };
  }

  function answering(callId: string, answer: Answer): Begin {
    return async ({ lane, cancel }) => ({
      run: await lane.commands(() => chat.answer(new Map([[callId, checkedAnswer(answer)]]), { signal: cancel })),
    });
  }

  const editing = (messageId: string, text: string, options: EditOptions): Begin =>
    prompting(text, { ...options, whileRunning: undefined }, check(MessageId, messageId, "The message's id"));

  function regenerating({ messageId, ...options }: RegenerateOptions): Begin {
    async function begin(signal: AbortSignal): Promise<RunStream> {
      const settings = check(SettingChanges, options, "The options");
      const replaces = messageId ?? (await chat.transcript({ limit: 1 })).messages[0]?.id;
      if (replaces === undefined) throw new Refusal("not-found", "This chat has no answer to regenerate.");
      return chat.prompt({ ...settings, message: { parts: [] }, replaces, regenerate: true }, { signal });
    }
    return async ({ lane, cancel }) => ({ run: await lane.commands(() => begin(cancel)) });
  }

  async function* stream(begin: Begin, options: CallOptions): AsyncGenerator<ChatChunk, void> {
    yield* attend(begin, options);
  }

  async function* watch({ signal }: CallOptions = {}): AsyncGenerator<ChatChunk, void> {
    const { call, leave } = enter(signal);
    let run: RunStream | undefined;
    try {
      run = await call.lane.commands(() => chat.watch().catch(unlessNew));
      // Not `call.wait`, which a Stop aborts: a watcher reads on to see how the run ended.
      const next = async () => run && (await unlessAborted(run.next(), call.cancel));
      for (let chunks = await next(); chunks; chunks = await next()) yield* chunks;
    } finally {
      run?.close();
      leave();
    }
  }

  /** Follow-ups that wait would otherwise begin as soon as `command` has ended the run. */
  function ending<Result>(why: string, command: () => Promise<Result>): Promise<Result> {
    return within(undefined, ({ lane }) => {
      for (const wait of lane.waits) wait.abort(abortError(why));
      return lane.commands(command);
    });
  }

  async function within<Result>(
    signal: AbortSignal | undefined,
    work: (call: Call) => Promise<Result>,
  ): Promise<Result> {
    const { call, leave } = enter(signal);
    return work(call).finally(leave);
  }

  return {
    id,
    prompt: (text, options = {}) => lastOf(attend(prompting(text, options), options)),
    stream: (text, options = {}) => stream(prompting(text, options), options),
    answer: (callId, answer, options = {}) => lastOf(attend(answering(callId, answer), options)),
    streamAnswer: (callId, answer, options = {}) => stream(answering(callId, answer), options),
    edit: async (messageId, text, options = {}) => lastOf(attend(editing(messageId, text, options), options)),
    streamEdit: (messageId, text, options = {}) => stream(editing(messageId, text, options), options),
    regenerate: (options = {}) => lastOf(attend(regenerating(options), options)),
    streamRegenerate: (options = {}) => stream(regenerating(options), options),
    watch,
    compact: ({ signal, instructions } = {}) =>
      within(signal, ({ wait }) => chat.compact({ signal: wait, instructions })),
    undo: (runId, { redo } = {}) =>
      within(undefined, ({ lane }) => lane.commands(() => chat.undo(check(MessageId, runId, "The run's id"), redo))),
    abort: () => ending("The chat was stopped.", () => chat.stop().catch(unlessNew)),
    delete: () => ending("The chat was deleted.", () => remove().catch(unlessNew)),
    messages: () => within(undefined, async () => (await chat.transcript().catch(unlessNew))?.messages ?? []),
  };
}

/** An abort frees the call at once while it is in the queue. Once its turn has come, `work` sees to that. */
async function queued(lane: Lane, work: () => Promise<RunStream>, wait: AbortSignal): Promise<RunStream> {
  let started = false;
  const result = lane.followUps(() => {
    started = true;
    return work();
  });
  return unlessAborted(result, wait).catch((error) => (started ? result : Promise.reject(error)));
}
