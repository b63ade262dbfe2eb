// What every way in (HTTP, WebSocket, terminal, library) can ask of the agent. Commands throw a `Refusal`.
import type { StoredRun } from "../db/read-runs.ts";
import type { RunEvent } from "../log/events.ts";
import type { MessageOptions } from "../protocol/chat-options.ts";
import type { OfferedTool } from "../protocol/chat-tools.ts";
import type { BranchFiles, FileInput, FileRef, FileVersion, UndoResult } from "../protocol/files.ts";
import type { ChatChunk, ChatMessage, OnDisconnect, RunDetails, Transcript } from "../protocol/messages.ts";
import type { Answer, Receipt } from "../protocol/receipt.ts";
import type { ActiveRuns, Waiting } from "../protocol/waiting.ts";

export type AttemptOptions = {
  /** Cancels the run until it ends or blocks. If it is aborted already, the command rejects with its reason. */
  signal?: AbortSignal;
  /** What an abort of `signal` means, unless its reason is a `TimeoutError`. The default is `aborted`. */
  abortMeans?: "disconnected" | "aborted";
  /** Whether a disconnect cancels. Absent: the chat's choice, then the user's. */
  onDisconnect?: OnDisconnect;
  timeoutMs?: number;
  /** Stands for the caller's key or session, for `stopOwn`. */
  credential?: string;
};

/** The model is for this attempt. A call that is held open goes on in its own attempt, with that one's. */
export type AnswerOptions = AttemptOptions & MessageOptions & { runId?: string };

export type Prompt = MessageOptions & {
  runId?: string;
  /** In which the model is told the day. The default is the server's. */
  timeZone?: string;
  /** The project in which the chat begins, with its model and options. A chat that has messages is not moved. */
  projectId?: string;
  /** The sender knows the chat, so if there is none it was deleted, and is not made again. */
  existing?: boolean;
  message: { id?: string; parts: ({ type: "text"; text: string } | ({ type: "file" } & FileInput))[] };
  /** A message of the selected branch, the user's or the answer to it, whose turn this one replaces on a new branch. */
  replaces?: string;
  /** Answers the replaced turn's stored message again. If no such turn was stored, `message` is a new one. */
  regenerate?: boolean;
};

/** A person's own version of a file. `base` is the id of the version that it replaces, or `none`: any other is kept. */
export type FileEdit = { name: string; content: Uint8Array; base?: string };

/** One reader's view of a run, until it ends or blocks. It holds a place in the log, and buffers nothing. */
export interface RunStream {
  readonly runId: string;
  /** All chunks that have been committed since the last call; it waits if there are none. `undefined` at the end. */
  next(): Promise<ChatChunk[] | undefined>;
  /** The assistant message so far, whole. Its `metadata` is the receipt. */
  message(): ChatMessage & { metadata: Receipt };
  /** Stops reading. It cancels nothing: the command's signal does that. */
  close(): void;
}

export interface ChatCommands {
  prompt(prompt: Prompt, options?: AttemptOptions): Promise<RunStream>;
  /** Answers hooks of the blocked run, by call id. The stream has only the new chunks. */
  answer(answers: Map<string, Answer>, options?: AnswerOptions): Promise<RunStream>;
  /** The running run from its first chunk, if one is running. */
  watch(): Promise<RunStream | undefined>;
  /** The user's Stop. Resolves when the run has settled. */
  stop(runId?: string): Promise<Receipt>;
  steer(text: string, runId?: string): Promise<{ runId: string }>;
  /** Rejects with the signal's reason if that cancelled it, and with a `conflict` if Stop did. */
  compact(options?: AttemptOptions & { instructions?: string }): Promise<{ summary: string }>;
  transcript(page?: { limit?: number; before?: string }): Promise<Transcript>;
  /** Selects the branch through this run, as it was left. */
  select(runId: string): Promise<void>;
  details(runId: string): Promise<RunDetails>;
  /** The tools that it has with all of its switches on. It need not exist yet. */
  tools(signal: AbortSignal): Promise<OfferedTool[]>;
  /** The task and the answer so far of the sub-agent in this call, at any depth. */
  subAgent(runId: string, callId: string): Promise<ChatMessage[]>;
  /** Of the selected branch. A chat that does not exist yet has none. */
  files(): Promise<BranchFiles>;
  fileVersions(name: string): Promise<FileVersion[]>;
  saveFile(edit: FileEdit, signal?: AbortSignal): Promise<FileRef>;
  /** Puts the files and memories that this run changed back as they were, or with `redo` as it left them. */
  undo(runId: string, redo?: boolean): Promise<UndoResult>;
}

/** Events that are committed, and the run that now holds them. Only the run's owner knows `userId`. */
export type Appended = { userId?: string; stored: StoredRun; events: RunEvent[] };

export interface Agent {
  /** A chat that is someone else's is `not-found` to every command. */
  chat(id: string, userId: string): ChatCommands;
  /** Stop for all of a person's runs, on every replica. Resolves with their number. */
  stopAll(userId: string): Promise<number>;
  waiting(userId: string): Promise<Waiting>;
  /** Cheap enough to ask every few seconds. */
  activeRuns(userId: string): Promise<ActiveRuns>;
  /** Stop that needs no database and no user: it cancels only attempts that this credential began, in this process. */
  stopOwn(credential: string | undefined, chatId?: string, runId?: string): void;
  /** Lets this process's runs follow a change of the user's `onDisconnect`, for one chat or for all. */
  rereadOnDisconnect(userId: string): Promise<void>;
  /** Tells of each append by this process, so of each one once among all replicas. `listener` must not throw. */
  onAppended(listener: (appended: Appended) => void): void;
  /** Ends this process's runs as `shutdown`, and refuses new ones. */
  close(): Promise<void>;
}

/** For logs. It is told no text of any message. */
export interface AgentObserver {
  /** An attempt of this process has ended or blocked, or this process has settled another's run. */
  onSettled(run: { chatId: string; runId: string; receipt: Receipt }): void;
  /** Something failed in the background, and will be tried again or was given up. */
  onError(doing: string, error: unknown): void;
}
