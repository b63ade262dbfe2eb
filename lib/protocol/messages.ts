import type { JSONValue } from "@ai-sdk/provider";
import type { UIMessage, UIMessageChunk } from "ai";
import type { ChatOptions, OnDisconnect } from "./chat-options.ts";
import type { FileChange, FileRef } from "./files.ts";
import type { Cost, Outcome, Question, Receipt, Usage } from "./receipt.ts";

export type Progress = { done?: number; total?: number; message?: string };

/** What a run is busy with while it has nothing to show. It holds until the next chunk of any other type. */
export type Activity =
  | { kind: "retrying"; until: number; message: string }
  | { kind: "starting-tools" }
  | { kind: "writing-call"; tool: string }
  | { kind: "compacting" };

export type ChatData = {
  /** A part: from here on the model reads this summary in place of older turns. */
  compaction: { summary: string };
  /** Transient. */
  activity: Activity;
  /** Transient: more of a running call's output. The call's result, or its error text, later holds it. */
  output: { callId: string; text: string };
  /** Transient. */
  progress: Progress & { callId: string };
  /**
   * Transient: the stream of the sub-agent in this call. Each stream of a run tells it from its `start` chunk, if it is
   * still at work or waiting. One that has ended is read from `GET /api/chat/{id}/runs/{runId}/calls/{callId}`.
   */
  subagent: { callId: string; chunks: UIMessageChunk[] };
};

/** A question with neither `answer` nor `declined` still waits, or was never answered. */
export type AskedQuestion = Question & { answer?: JSONValue; declined?: true; reason?: string };

/** A call's `toolMetadata`: the files that it made, and the questions that it asked, oldest first. */
export type CallMetadata = {
  files?: FileRef[];
  questions?: AskedQuestion[];
  /** Its writes, which count even if it failed afterwards. */
  changes?: FileChange[];
  /** The run ended while the model was writing this call. Its input is what there was. */
  cutOff?: true;
};

/**
 * Every call is a `dynamic-tool` part whose approval id is its call id. An interrupted or never started call is an
 * `output-error`; the receipt tells them apart.
 */
export type ChatMessage = UIMessage<Receipt, ChatData>;
export type ChatChunk = UIMessageChunk<Receipt, ChatData>;

export type { ChatOptions, OnDisconnect };
export type ModelChoice = Pick<ChatOptions, "provider" | "model">;

export type Transcript = {
  id: string;
  title: string;
  pinned: boolean;
  archived?: true;
  projectId?: string;
  options: ChatOptions;
  messages: ChatMessage[];
  /** Whether older messages exist: ask for them with `before` set to the first message's id. */
  hasMore: boolean;
  /** For each run here that has alternatives: the ids of all of them, its own included, oldest first. */
  branches: Record<string, string[]>;
};

export type TimelineEntry = { startedAt?: number; endedAt?: number } & (
  | {
      kind: "step";
      model: string;
      cost?: Cost;
      usage?: Usage /** Its connection was closed early, at `endedAt`. */;
      cut: boolean;
    }
  | { kind: "call"; id: string; tool: string; outcome: Outcome }
);

/** What the model was given for a run, beside the messages. `memories` are ids. */
export type RunInput = {
  instructions: { of: "person" | "chat" | "project"; text: string }[];
  memories: string[];
  files: { name: string; inPart: boolean }[];
  tools: string[];
};

export type RunDetails = {
  id: string;
  receipt: Receipt;
  cancelledAt?: number;
  timeline: TimelineEntry[];
  given?: RunInput;
};
