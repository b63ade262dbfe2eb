// The library's public surface.

import type { JSONValue } from "@ai-sdk/provider";
import type { FlexibleSchema, JSONSchema7, LanguageModel } from "ai";
import type { SettingChanges } from "../protocol/chat-options.ts";
import type { ChatPage } from "../protocol/chats.ts";
import type { UndoResult } from "../protocol/files.ts";
import type { ChatChunk, ChatMessage } from "../protocol/messages.ts";
import type { Answer, Hook, Question, Receipt, ReceiptCall } from "../protocol/receipt.ts";
import type { Finding, Source } from "../protocol/sources.ts";

/** Whose call this is. `userId` is the one given to `agent.chat` or by `authenticate`, and otherwise `"local"`. */
export type CallOwner = { userId: string; chatId: string; runId: string };

/** The AI SDK's names, for a tool that was written for it. `messages` is always empty. */
type SdkCall = { abortSignal: AbortSignal; toolCallId: string; context: CallOwner; messages: never[] };

export type PendingCall = CallOwner &
  SdkCall & {
    /** Aborted when the run is cancelled. The tool then has half a second to clean up before it is left behind. */
    signal: AbortSignal;
    callId: string;
  };

export type ToolCall = PendingCall & {
  /** Blocks the run until `chat.answer`. Resolves with the answer's `output`, or `undefined` if it is declined. */
  ask(question: Question): Promise<JSONValue | undefined>;
  /** Reports pages or passages that the call found. They become numbered sources, which the model can cite. */
  cite(findings: Finding[]): void;
};

export type Tool<Input = unknown> = {
  /** Text. The AI SDK's type also allows a function, which `openAgent` refuses. */
  description?: string | ((options: never) => string);
  /** A Zod schema, anything else that the AI SDK takes, or plain JSON Schema. */
  inputSchema: FlexibleSchema<Input> | JSONSchema7;
  /** The run blocks until `chat.answer` approves the call. A function may be asked twice about one call. */
  needsApproval?: boolean | ((input: Input, call: PendingCall) => boolean | PromiseLike<boolean>);
  /** It changes nothing, so it may run beside its neighbours. */
  readOnly?: boolean;
  /** What it returns goes to the model as JSON, and what it throws as the call's error. */
  execute(input: Input, call: ToolCall): unknown;
};

export type BlockedRun = {
  chatId: string;
  userId?: string;
  runId: string;
  /** `asking`: the hook is a sub-agent's, and belongs to that call. */
  hooks: ({ callId: string; tool: string; hook: Hook } & Pick<ReceiptCall, "asking">)[];
};

export type AgentOptions<Inputs = Record<string, unknown>> = {
  /** An AI SDK model, or the name of one that the configured provider serves. */
  model?: LanguageModel;
  /** By name. They are offered beside the built-in tools and those of MCP servers. */
  tools?: { [Name in keyof Inputs]: Tool<Inputs[Name]> };
  /** The built-in tools to offer. The default is those of the first release, and stays so. */
  builtIns?: readonly string[];
  /** In place of Saywhen's own system text. */
  system?: string | ((chat: { userId: string; chatId: string }) => string | PromiseLike<string>);
  instructions?: string;
  /** The embedded database's folder. */
  dataDir?: string;
  /** A PostgreSQL server. */
  databaseUrl?: string;
  /** Keeps Saywhen's tables apart from the program's own. */
  databaseSchema?: string;
  /** Any other setting, by its variable's name. These win over the process's own. */
  env?: Record<string, string | undefined>;
  onBlocked?(run: BlockedRun): void;
  /** Something failed in the background, and will be tried again or was given up. */
  onTrouble?(doing: string, error: unknown): void;
};

export type CallOptions = {
  /** Cancels this call's run, and no other. The call then rejects with its reason, once the run is stored. */
  signal?: AbortSignal;
};

export type Attachment = File | { url: string; filename?: string; mediaType?: string };

/** The chat remembers the settings, such as `effort`, until `null` clears one. */
export type EditOptions = CallOptions & SettingChanges & { files?: Attachment[] };

/** `messageId` is an answer of the selected branch, or the message before it. The default is the last. */
export type RegenerateOptions = CallOptions & SettingChanges & { messageId?: string };

export type PromptOptions = EditOptions & {
  /** What to do if a run is running: join it, or wait for its end. Without it the call rejects. */
  whileRunning?: "steer" | "followUp";
};

/** A run that completed or is blocked: its receipt, its id and the text of its answer. `sources` is what its tools found. */
export type RunResult = Receipt & { id: string; text: string; sources?: Source[] };

export interface Chat {
  readonly id: string;
  prompt(text: string, options?: PromptOptions): Promise<RunResult>;
  /** Leaving the loop cancels the run, and waits for that. It throws where `prompt` would reject. */
  stream(text: string, options?: PromptOptions): AsyncGenerator<ChatChunk, void>;
  answer(callId: string, answer: Answer, options?: CallOptions): Promise<RunResult>;
  streamAnswer(callId: string, answer: Answer, options?: CallOptions): AsyncGenerator<ChatChunk, void>;
  /** Puts this text in place of a user's message, on a new branch, and answers it. */
  edit(messageId: string, text: string, options?: EditOptions): Promise<RunResult>;
  streamEdit(messageId: string, text: string, options?: EditOptions): AsyncGenerator<ChatChunk, void>;
  /** Another answer, on a new branch. */
  regenerate(options?: RegenerateOptions): Promise<RunResult>;
  streamRegenerate(options?: RegenerateOptions): AsyncGenerator<ChatChunk, void>;
  /** The running run from its first chunk, or nothing if none is running. Leaving or aborting cancels no run. */
  watch(options?: CallOptions): AsyncGenerator<ChatChunk, void>;
  compact(options?: CallOptions & { instructions?: string }): Promise<{ summary: string }>;
  /** Puts the files that a run wrote back as they were, or with `redo` as it left them. */
  undo(runId: string, options?: { redo?: boolean }): Promise<UndoResult>;
  /** Stop. It also withdraws follow-ups that are waiting. Resolves with the receipt, if the chat has a run. */
  abort(): Promise<Receipt | undefined>;
  messages(): Promise<ChatMessage[]>;
  /** Stops its run, and deletes it with its files. */
  delete(): Promise<void>;
}

export interface Agent {
  /** Without an id, a new chat. `userId` is one of the program's own people, as `authenticate` names them. */
  chat(id?: string, options?: { userId?: string }): Chat;
  /** One page of a person's chats: the pinned ones, then the most recent. */
  list(options?: { userId?: string; cursor?: string }): Promise<ChatPage>;
  /** Ends this process's runs, and leaves nothing running. */
  close(): Promise<void>;
}
