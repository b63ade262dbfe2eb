// One chat for `useSaywhenChat`: the AI SDK's `Chat`, kept in step with the server.
import { Chat } from "@ai-sdk/react";
import type { ChatTransport } from "ai";
import type { ChatChunk, ChatMessage, Transcript } from "../../protocol/messages.ts";
import { isActive } from "../../protocol/receipt.ts";
import { deferred } from "../chat/deferred.ts";
import {
  chatUrl,
  deliverStop,
  type Endpoint,
  httpTransport,
  observe,
  type StopRequest,
  timeToRetry,
  timeZone,
} from "../chat/endpoint.ts";
import { checkedFetch, fetchJson, hasStatus, isTemporary } from "../http.ts";
import { newId } from "../ids.ts";
import { createStore, patch, type Store } from "../store.ts";

export type ChatClient = {
  chat: Chat<ChatMessage>;
  /** `error` is why the history could not be read, or a Stop has not got through. */
  state: Store<{ loaded: boolean; error?: Error }>;
  sendMessage: Chat<ChatMessage>["sendMessage"];
  stop(): Promise<void>;
  /** Loads the history, and watches a run that is running. */
  catchUp(): Promise<void>;
  /** Keeps the chat up to date while it is shown. Returns the function that ends that. */
  show(): () => void;
};

/** A stream that is being read. */
type RunReader = NonNullable<StopRequest["stream"]> & {
  runId?: string;
  watching: boolean;
  accept(accepted: boolean): void;
  ended: Promise<void>;
  end(): void;
};

const ANSWERED_STATES = ["approval-responded", "output-available", "output-error"];

/** The person has answered a call that the server still holds as waiting. */
function hasUnsentAnswer({ messages }: { messages: ChatMessage[] }): boolean {
  const { parts = [], metadata } = messages.at(-1) ?? {};
  const isWaiting = (id: string) => metadata?.calls.some((call) => call.id === id && call.outcome === "waiting");
  return parts.some(
    (part) => part.type === "dynamic-tool" && ANSWERED_STATES.includes(part.state) && isWaiting(part.toolCallId),
  );
}

export function createChatClient(id: string, api: string): ChatClient {
  const endpoint: Endpoint = { base: api.replace(/\/+$/, ""), fetch: checkedFetch };
  const http = httpTransport(endpoint);
  const state: ChatClient["state"] = createStore({ loaded: false });
  const noteError = (error: unknown): void => patch(state, { error: error as Error | undefined });
  let reader: RunReader | undefined;
  let loading: Promise<void> | undefined;
  let stopping: Promise<void> | undefined;
  let shown = false;
  /** Counts loads and streams. A history that was asked for before the latest one is stale. */
  let version = 0;

  function beginReading(runId: string | undefined, watching: boolean): (chunk: ChatChunk) => void {
    const [accepted, accept] = deferred<boolean>();
    const [ended, end] = deferred();
    const drop = () => reader?.ended === ended && chat.stop();
    reader = { runId, watching, accepted, accept, ended, end, drop };
    version++;
    return ({ type }) => type === "start" && accept(true);
  }

  async function endReading(): Promise<void> {
    const finished = reader;
    if (!finished) return;
    reader = undefined;
    finished.accept(false);
    finished.end();
    // A message that was not taken stays, as in `useChat`, so that `regenerate()` can send it again.
    const unsent = !(await finished.accepted) && chat.lastMessage?.role === "user";
    if (unsent || stopping) return;
    if (chat.lastMessage?.metadata?.status !== "running" && (await finished.accepted)) return;
    // The stream broke, or an answer was refused. Watching again at once could go round for ever.
    await timeToRetry();
    if (shown) await catchUp();
  }

  const transport: ChatTransport<ChatMessage> = {
    resumeStreamIsReplay: true,
    async sendMessages(options) {
      const last = options.messages.at(-1);
      // The id is ours, so that Stop can name the run before the server has heard of it.
      const named = last?.role === "user" && { runId: newId(), existing: options.messages.some(isAnswer) || undefined };
      const body = { ...named, timeZone: timeZone(), ...options.body };
      const onChunk = beginReading(body.runId ?? last?.id, false);
      return observe(await http.sendMessages({ ...options, body }), onChunk);
    },
    async reconnectToStream(options) {
      const onChunk = beginReading(chat.lastMessage?.id, true);
      const stream = await http.reconnectToStream(options);
      return stream && observe(stream, onChunk);
    },
  };
  const chat = new Chat<ChatMessage>({
    id,
    transport,
    generateId: newId,
    sendAutomaticallyWhen: hasUnsentAnswer,
    onFinish: () => void endReading(),
  });

  async function watch(): Promise<void> {
    const watched = chat.resumeStream();
    const own = reader;
    await watched;
    // `onFinish` is not called when there was no stream to read.
    if (reader === own) await endReading();
  }

  async function load(): Promise<void> {
    const asked = ++version;
    try {
      const { messages } = await fetchJson<Transcript>(endpoint.fetch, chatUrl(endpoint, id));
      if (asked !== version) return;
      const unsent = chat.lastMessage?.role === "user" ? chat.lastMessage : undefined;
      if (!unsent || messages.some((message) => message.id === unsent.id)) {
        chat.messages = messages;
        if (chat.lastMessage?.metadata?.status !== "failed") chat.clearError();
      }
      state.set({ loaded: true });
      if (shown && chat.lastMessage?.metadata?.status === "running") void watch();
    } catch (error) {
      // An unknown id is a new chat.
      if (hasStatus(error, 404) && !error.deleted) return state.set({ loaded: true });
      noteError(error);
      if (isTemporary(error)) void timeToRetry().then(() => (shown ? catchUp() : undefined));
    }
  }

  async function catchUp(): Promise<void> {
    if (reader) return;
    loading ??= load().finally(() => {
      loading = undefined;
    });
    await loading;
  }

  async function stopRun(): Promise<void> {
    const stream = reader;
    const last = chat.lastMessage;
    const runId = stream?.runId ?? (last?.metadata && isActive(last.metadata.status) ? last.id : undefined);
    if (!runId) return;
    await deliverStop(endpoint, { chatId: id, runId, stream, onDelay: noteError });
    await stream?.ended;
    // A blocked run has no stream to bring its marker, and nor has one whose stream broke.
    await loading;
    await catchUp();
  }

  return {
    chat,
    state,
    catchUp,
    async sendMessage(...message) {
      // The history belongs before the new message, and a run that is being stopped would refuse it.
      if (!state.get().loaded) await catchUp();
      if (stopping) await stopping;
      return chat.sendMessage(...message);
    },
    stop() {
      stopping ??= stopRun()
        .catch(noteError)
        .finally(() => {
          stopping = undefined;
        });
      return stopping;
    },
    show() {
      const listening = new AbortController();
      for (const event of ["focus", "online"]) globalThis.addEventListener?.(event, catchUp, listening);
      shown = true;
      void catchUp();
      return () => {
        listening.abort();
        shown = false;
        // Leaving a run that is only watched stops nothing. One that was sent from here goes on until the tab closes.
        if (reader?.watching) reader.drop();
      };
    },
  };
}

const isAnswer = ({ role }: ChatMessage): boolean => role === "assistant";
