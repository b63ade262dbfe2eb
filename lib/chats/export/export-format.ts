// Saywhen's own JSON. Within a version, fields are only ever added.
import type { JSONObject, JSONSchema7, JSONValue } from "@ai-sdk/provider";
import { z } from "zod";
import type { EventBody, Extras, RunEvent } from "../../log/events.ts";
import { Id } from "../../protocol/requests.ts";
import { Moment } from "../import/lenient.ts";

export const EXPORT_VERSION = 1;

const text = z.string();
const count = z.number().min(0);
const isObject = (value: unknown): boolean => typeof value === "object" && value !== null && !Array.isArray(value);
const json = z.custom<JSONValue>((value) => value !== undefined);
const extras = z.custom<Extras>(isObject).optional();

const FileRef = z.object({
  id: text,
  name: text,
  mediaType: text,
  size: count,
  kind: z.enum(["image", "text", "pdf"]),
});
const CancelReason = z.enum(["user", "disconnected", "timeout", "aborted", "superseded", "shutdown"]);
const Usage = z.object({ inputTokens: count, outputTokens: count, estimated: z.boolean() });

const UserPart = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text }),
  z.object({ type: z.literal("file"), file: FileRef }),
]);

const Hook = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("approval") }),
  z.object({
    kind: z.literal("question"),
    message: text,
    options: z.array(text).optional(),
    schema: z.custom<JSONSchema7>(isObject).optional(),
  }),
]);

const Answer = z.union([
  z.object({ approved: z.boolean(), reason: text.optional(), always: z.boolean().optional() }),
  z.object({ declined: z.literal(true), reason: text.optional() }),
  z.object({ output: json }),
]);

const Ending = z.discriminatedUnion("status", [
  z.object({ status: z.literal("completed"), reason: z.enum(["length", "step-limit"]).optional() }),
  z.object({ status: z.literal("cancelled"), reason: CancelReason }),
  z.object({ status: z.literal("failed"), reason: z.enum(["provider", "lost"]), error: text.optional() }),
]);

type Fields<Event> = { [Field in Exclude<keyof Event, "type">]-?: z.ZodType<Event[Field]> };

/** Typed so that the compiler asks for each event and each field that the log gains. */
const FIELDS: { [Event in EventBody as Event["type"]]: Fields<Event> } = {
  "run.started": { message: z.object({ id: text, parts: z.array(UserPart) }) },
  "step.started": { model: text, origin: text, steers: count.int(), promptTokens: count, window: count.optional() },
  "part.written": { id: text, kind: z.enum(["text", "reasoning"]), text, extras },
  "step.ended": {
    finish: z.enum(["stop", "length", "cut"]),
    usage: Usage,
    withheld: z.array(z.enum(["images", "tools"])).optional(),
  },
  "call.requested": { id: text, tool: text, input: z.custom<JSONObject>(isObject), readOnly: z.boolean(), extras },
  "hook.requested": { id: text, hook: Hook },
  "hook.answered": { id: text, answer: Answer },
  "call.started": { id: text },
  "call.ended": {
    id: text,
    outcome: z.enum(["done", "error", "denied", "interrupted", "not-started"]),
    output: json.optional(),
    files: z.array(FileRef).optional(),
  },
  "steer.accepted": { id: text, text },
  "history.compacted": { summary: text, runId: text, steps: count.int().optional() },
  "run.blocked": {},
  "run.resumed": {},
  "cancel.requested": { reason: CancelReason },
  "run.ended": { ending: Ending, cancelledAt: Moment.optional() },
  "stop.claimed": {},
};

const eventSchemas = Object.entries(FIELDS).map(([type, fields]) =>
  z.object({ ...fields, type: z.literal(type), at: Moment }),
);
const Event = z.discriminatedUnion("type", eventSchemas as [(typeof eventSchemas)[number]]) as z.ZodType<RunEvent>;

const File = z.object({ id: text, name: text, base64: text }).and(
  // A file is served under its media type, so an export cannot name just any.
  z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("image"), mediaType: z.enum(["image/png", "image/jpeg", "image/gif", "image/webp"]) }),
    z.object({ kind: z.literal("pdf"), mediaType: z.literal("application/pdf"), extracted: text }),
    z.object({
      kind: z.literal("text"),
      mediaType: z.literal("text/plain"),
      encoding: z.enum(["utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be", "windows-1252"]),
    }),
  ]),
);

export const ExportedChat = z.object({
  id: Id,
  /** Stays the same through any number of exports and imports. */
  origin: z.string().regex(/^[!-~]{1,300}$/),
  title: text,
  titled: z.boolean(),
  pinned: z.boolean(),
  options: z.object({
    provider: Id.optional(),
    model: text.optional(),
    instructions: text.optional(),
    onDisconnect: z.enum(["stop", "continue"]).optional(),
    allowedTools: z.array(text),
  }),
  createdAt: Moment,
  updatedAt: Moment,
  /** The last run of the selected branch. */
  head: Id.optional(),
  runs: z.array(z.object({ id: Id, parent: Id.optional(), at: Moment, events: z.array(Event) })),
  /** Oldest first. */
  files: z.array(File),
});
export type ExportedChat = z.infer<typeof ExportedChat>;
