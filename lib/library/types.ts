// The library's public surface.
import type { JSONValue } from "@ai-sdk/provider";
import type { FlexibleSchema, JSONSchema7, LanguageModel } from "ai";
import type { ChatChunk, ChatMessage } from "../protocol/messages.ts";
import type { Answer, Hook, Question, Receipt } from "../protocol/receipt.ts";

export type ToolCall = {
  /** Aborted when the run is cancelled. The tool then has half a second to clean up before it is left behind. */
  signal: AbortSignal;
  callId: string;
  /** Blocks the run until `chat.answer`. Resolves with the answer's `output`, or `undefined` if it is declined. */
  ask(question: Question): Promise<JSONValue | undefined>;
};

export type Tool<Input = unknown> = {
  description?: string;
  /** A Zod schema, anything else that the AI SDK takes, or plain JSON Schema. */
  inputSchema: FlexibleSchema<Input> | JSONSchema7;
  /** The run blocks until `chat.answer` approves the call. */
  needsApproval?: boolean;
  /** It changes nothing, so it may run beside its neighbours. */
  readOnly?: boolean;
  /** What it returns goes to the model as JSON, and what it throws as the call's error. */
  execute(input: Input, call: ToolCall): unknown;
};

export type BlockedRun = { chatId: string; runId: string; hooks: { callId: string; tool: string; hook: Hook }[] };

export type AgentOptions<Inputs = Record<string, unknown>> = {
  /** An AI SDK model, or the name of one that the configured provider serves. */
  model?: LanguageModel;
  /** By name. They are offered beside the built-in tools and those of MCP servers. */
  tools?: { [Name in keyof Inputs]: Tool<Inputs[Name]> };
  instructions?: string;
  /** The embedded database's folder. */
  dataDir?: string;
  /** A PostgreSQL server. */
  databaseUrl?: string;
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

export type PromptOptions = CallOptions & {
  files?: Attachment[];
  /** What to do if a run is running: join it, or wait for its end. Without it the call rejects. */
  whileRunning?: "steer" | "followUp";
};

/** A run that completed or is blocked: its receipt, its id and the text of its answer. */
export type RunResult = Receipt & { id: string; text: string };

export interface Chat {
  readonly id: string;
  prompt(text: string, options?: PromptOptions): Promise<RunResult>;
  /** Leaving the loop cancels the run, and waits for that. It throws where `prompt` would reject. */
  stream(text: string, options?: PromptOptions): AsyncGenerator<ChatChunk, void>;
  answer(callId: string, answer: Answer, options?: CallOptions): Promise<RunResult>;
  compact(options?: CallOptions & { instructions?: string }): Promise<{ summary: string }>;
  /** Stop. It also withdraws follow-ups that are waiting. Resolves with the receipt, if the chat has a run. */
  abort(): Promise<Receipt | undefined>;
  messages(): Promise<ChatMessage[]>;
}

export interface Agent {
  /** Without an id, a new chat. */
  chat(id?: string): Chat;
  /** Ends this process's runs, and leaves nothing running. */
  close(): Promise<void>;
}
