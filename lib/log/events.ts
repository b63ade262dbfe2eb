// What is stored. A released event never changes its meaning: add a type, or an optional field.
// The schemas give the types, and check the events of an import. What is read from the database is not checked again.

import type { JSONObject, SharedV4ProviderMetadata } from "@ai-sdk/provider";
import { z } from "zod";
import { FileReply } from "../protocol/chat-replies.ts";
import type { Abridged } from "../protocol/files.ts";
import { Moment } from "../protocol/ids.ts";
import {
  Answer,
  AnyJson,
  anyObject,
  CancelReason,
  Cost,
  Ending,
  FinalOutcome,
  Hook,
  Usage,
  Withheld,
} from "../protocol/receipt-schemas.ts";
import { Source } from "../protocol/sources.ts";
import { Price } from "../protocol/spending.ts";

const text = z.string();
const count = z.number().min(0);

const AbridgedFile = z.object({
  as: z.enum(["table", "outline", "start", "fewer-pictures"]),
  outline: text.optional(),
  characters: count.int().optional(),
  pictures: count.int(),
}) satisfies z.ZodType<Abridged>;

const UserPart = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text }),
  z.object({ type: z.literal("file"), file: FileReply, abridged: AbridgedFile.optional() }),
]);
export type UserPart = z.infer<typeof UserPart>;
export type UserMessage = { id: string; parts: UserPart[] };

/** What a provider wants back with a part, such as a thought signature. It goes only to the step's `origin`. */
export type Extras = SharedV4ProviderMetadata;
const extras = anyObject<Extras>().optional();

const PartKind = z.enum(["text", "reasoning"]);
export type PartKind = z.infer<typeof PartKind>;

/**
 * Something that Saywhen tells the model and no reader sees, such as the day. It stands in the system text, or with
 * the run's message. A later note on the topic of a `system` note updates that one, without changing earlier requests.
 * One that `lasts` counts as such an update even if the system text has nothing on its topic.
 */
const Note = z.object({
  topic: text,
  place: z.enum(["system", "message"]),
  text,
  lasts: z.literal(true).optional(),
  /** Ids, in place of a `text`. Each request looks them up, so that a deleted memory is in none. */
  memories: z.array(text).optional(),
});
export type Note = z.infer<typeof Note>;

const Given = z
  .object({ ownInstructions: text, chatInstructions: text, memories: z.array(text), tools: z.array(text) })
  .partial();
export type Given = z.infer<typeof Given>;

/** A summary of the branch up to and including a run, or only that run's first `steps`. */
const Compaction = z.object({
  summary: text,
  runId: text,
  steps: count.int().optional(),
  /** About how many tokens fewer a request has with it. */
  savedTokens: z.number().optional(),
});
export type Compaction = z.infer<typeof Compaction>;

const FileChange = z.object({
  file: FileReply,
  previous: FileReply.optional(),
  lines: z.object({ added: count, removed: count }).optional(),
});

const event = <Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Shape> => z.object({ type: z.literal(type), ...shape });

const OwnEvent = z.discriminatedUnion("type", [
  event("run.started", { message: z.object({ id: text, parts: z.array(UserPart) }), notes: z.array(Note).optional() }),
  event("step.started", {
    model: text,
    origin: text,
    /** How many of the run's steers the model has been given, this step included. */
    steers: count.int(),
    promptTokens: count,
    window: count.optional(),
    /** For whoever has to end the step after its process has died. */
    price: Price.optional(),
    /** Only what differs from the branch's step before. */
    given: Given.optional(),
  }),
  /** Its `kind` has the last word: a draft of text may have turned out to be reasoning. */
  event("part.written", { id: text, kind: PartKind, text, extras }),
  event("step.ended", {
    /** `cut`: it was cancelled, or broke off. */
    finish: z.enum(["stop", "length", "cut"]),
    usage: Usage,
    cost: Cost.optional(),
    withheld: z.array(Withheld).optional(),
    withheldTools: z.array(text).optional(),
    warnings: z.array(text).optional(),
  }),
  // The model has begun to write a call whose input is shown as it grows. `call.requested` follows, under this id.
  event("call.drafted", { id: text, tool: text }),
  event("call.requested", {
    id: text,
    tool: text,
    input: anyObject<JSONObject>(),
    readOnly: z.boolean(),
    /** Its tool changes nothing outside Saywhen. */
    contained: z.literal(true).optional(),
    /** It is a sub-agent, and runs beside neighbours that are. */
    delegates: z.literal(true).optional(),
    /** The model never finished writing it, and `input` is what there was. */
    cutOff: z.literal(true).optional(),
    extras,
    /** Of the tool, if another has had its name before. */
    revision: count.int().optional(),
  }),
  event("hook.requested", { id: text, hook: Hook }),
  event("hook.answered", {
    id: text,
    answer: Answer,
    /** Nobody approved this call itself: its tool was allowed for good, which can be taken back before it starts. */
    byGrant: z.literal(true).optional(),
  }),
  event("call.started", { id: text }),
  event("files.written", {
    id: text,
    changes: z.array(FileChange),
    /** The files only hold the call's result. They are not among the run's changes, and Undo leaves them. */
    isResult: z.literal(true).optional(),
  }),
  event("call.ended", {
    id: text,
    outcome: FinalOutcome,
    /** The result when `done`; else the error, or what the call had printed when it was interrupted. */
    output: AnyJson.optional(),
    files: z.array(FileReply).optional(),
    sources: z.array(Source).optional(),
  }),
  event("steer.accepted", { id: text, text }),
  event("history.compacted", Compaction.shape),
  event("run.blocked", {}),
  event("run.resumed", {}),
  // Asks the process that owns the run to cancel it.
  event("cancel.requested", { reason: CancelReason }),
  event("run.ended", { ending: Ending, cancelledAt: Moment.optional() }),
  // The user's Stop arrived just after the disconnect that it caused.
  event("stop.claimed", {}),
  // What a person does to files follows the ending of the branch's last run.
  event("file.edited", { file: FileReply }),
  event("changes.undone", {
    runId: text,
    redo: z.boolean(),
    /** What each name stands for from here on. Without `file`, nothing. */
    files: z.array(z.object({ name: text, file: FileReply.optional() })),
    /** What else it concerns, such as "memory". */
    others: z.array(text).optional(),
  }),
]);

/** An event of the sub-agent that lives in the call with this `id`. */
type ChildEvent = { type: "child.event"; id: string; event: EventBody };
export type EventBody = z.infer<typeof OwnEvent> | ChildEvent;

const nested: z.ZodType<EventBody> = z.lazy(() => EventBody);
export const EventBody = z.discriminatedUnion("type", [
  ...OwnEvent.options,
  event("child.event", { id: text, event: nested }),
]);

/** `at` is for people to read. Order is the event's place in its run. */
export const RunEvent = EventBody.and(z.object({ at: Moment }));
export type RunEvent = z.infer<typeof RunEvent>;
export type EventOf<Type extends RunEvent["type"]> = Extract<RunEvent, { type: Type }>;

/**
 * A piece of text that is still growing: a part of the answer, or the input or the output of a call.
 * It is committed before anyone sees it, and dropped once an event holds the whole text.
 */
export type Delta = { id: string; kind: PartKind | "input" | "output"; offset: number; text: string };
