// The replies about chats, files and search, for the OpenAPI document. The compiler holds each to its type.
import { z } from "zod";
import type { ChatPage, ImportUpdate, SearchResults } from "./chats.ts";
import {
  type BranchFiles,
  FILE_KINDS,
  type FileRef,
  type FileVersion,
  type UndoResult,
  VERSION_SOURCES,
} from "./files.ts";
import type { RunDetails } from "./messages.ts";
import { KeptCall } from "./receipt-schemas.ts";
import { ReceiptReply } from "./replies.ts";

const text = z.string();
const time = z.number().describe("Milliseconds since 1970.");
const cursor = text.optional().describe("Asks for the next page. Absent on the last.");

export const ChatPageReply = z.object({
  chats: z.array(
    z.object({
      id: text,
      title: text,
      pinned: z.boolean(),
      archived: z.literal(true).optional(),
      projectId: text.optional(),
      updatedAt: time,
      active: z.object({ runId: text, status: z.enum(["running", "blocked"]) }).optional(),
    }),
  ),
  cursor,
}) satisfies z.ZodType<ChatPage>;

export const FileReply = z.object({
  id: text,
  name: text,
  mediaType: text,
  size: z.number(),
  kind: z.enum(FILE_KINDS),
  warning: text.optional().describe("What of the file could not be read rightly. The model is told too."),
  pictures: z
    .object({ count: z.number(), bytes: z.number(), mediaType: text, pages: z.array(z.number()).optional() })
    .optional()
    .describe(
      "What the model is shown in place of an image that had to be turned, shrunk or cut into tiles, or of a PDF's scanned pages.",
    ),
}) satisfies z.ZodType<FileRef>;

export const FilesReply = z.object({
  files: z.array(FileReply),
  undone: z.array(text).describe("The runs of this branch whose changes are undone now."),
}) satisfies z.ZodType<BranchFiles>;

export const VersionsReply = z.object({
  versions: z.array(
    z.object({
      file: FileReply.optional().describe("Absent where Undo removed the file."),
      by: z.enum(VERSION_SOURCES),
      at: time,
      runId: text.optional().describe("The run that attached or wrote it, or that was undone or redone."),
    }),
  ),
}) satisfies z.ZodType<{ versions: FileVersion[] }>;

export const UndoReply = z.object({
  restored: z.array(text),
  kept: z.array(KeptCall).describe("The calls that may have had effects outside, which nothing can undo."),
}) satisfies z.ZodType<UndoResult>;

const Snippet = z.array(z.object({ text, match: z.boolean() }));

export const SearchReply = z.object({
  titles: z.array(z.object({ chatId: text, title: Snippet, at: time })).describe("Newest first, up to 50 on a page."),
  messages: z.array(
    z.object({
      chatId: text,
      title: text,
      runId: text,
      role: z.enum(["user", "assistant"]),
      snippet: Snippet,
      at: time,
    }),
  ),
  cursor,
  catchingUp: z.boolean().describe("Some messages have not been indexed yet."),
}) satisfies z.ZodType<SearchResults>;

const ImportReport = z.object({
  added: z.number(),
  updated: z.number(),
  unchanged: z.number(),
  leftOut: z.array(z.object({ what: text, count: z.number(), examples: z.array(text) })),
  preferences: z
    .array(z.enum(["instructions", "onDisconnect", "defaultModel", "maxCost", "memory"]))
    .optional()
    .describe("Those that the import set."),
  memories: z.number().optional().describe("How many it added."),
  schedules: z.number().optional().describe("How many it added, all paused."),
  projects: z.object({ projects: z.number(), files: z.number() }).optional().describe("How many it added."),
  problem: text.optional().describe("Why the import ended before the file did."),
});

export const ImportLine = z.discriminatedUnion("type", [
  z.object({ type: z.literal("progress"), fraction: z.number(), chats: z.number() }),
  z.object({ type: z.literal("report"), report: ImportReport }),
]) satisfies z.ZodType<ImportUpdate>;

const { calls, usage, cost } = ReceiptReply.shape;
const Span = z.object({ startedAt: time.optional(), endedAt: time.optional() });

export const RunDetailsReply = z.object({
  id: text,
  receipt: ReceiptReply,
  cancelledAt: time.optional(),
  timeline: z.array(
    z.discriminatedUnion("kind", [
      Span.extend({ kind: z.literal("step"), model: text, usage: usage.optional(), cost, cut: z.boolean() }),
      Span.extend({ kind: z.literal("call"), ...calls.element.pick({ id: true, tool: true, outcome: true }).shape }),
    ]),
  ),
  given: z
    .object({
      instructions: z.array(z.object({ of: z.enum(["person", "chat", "project"]), text })),
      memories: z.array(text).describe("Their ids."),
      files: z.array(z.object({ name: text, inPart: z.boolean() })),
      tools: z.array(text),
    })
    .optional()
    .describe("What the model was given beside the messages."),
}) satisfies z.ZodType<RunDetails>;

export const SteerReply = z.object({ runId: text });
export const CompactReply = z.object({ summary: text });
