// What a message's run begins with: its place on the branch, its options and its first events.
import { randomUUID } from "node:crypto";
import type { StoredRun } from "../../db/read-runs.ts";
import type { EventBody, Note, UserMessage, UserPart } from "../../log/events.ts";
import { providerOfOrigin } from "../../models/choose-provider.ts";
import { changesIn, type OptionChanges, withChanges } from "../../protocol/chat-options.ts";
import { Refusal } from "../../protocol/errors.ts";
import type { FileRef } from "../../protocol/files.ts";
import type { Prompt } from "../agent.ts";
import type { Turn } from "../extension.ts";
import type { Runtime, Scope } from "../runtime.ts";

/** The runs that go before the new one, and the one that it replaces. */
export function placeIn(
  branch: StoredRun[],
  { replaces, regenerate, message }: Prompt,
): { earlier: StoredRun[]; replaced?: StoredRun } {
  if (replaces === undefined) return { earlier: branch };
  const index = branch.findLastIndex(({ run }) => run.id === replaces || run.message.id === replaces);
  if (index >= 0) return { earlier: branch.slice(0, index), replaced: branch[index] };
  // A client also regenerates to send again a message that never arrived.
  if (regenerate && replaces === message.id) return { earlier: branch };
  throw new Refusal("not-found", "The message to replace is not on this chat's selected branch.");
}

export async function toUserMessage(
  { runtime, userId, chatId }: Scope,
  { id, parts }: Prompt["message"],
  earlier: StoredRun[],
  signal?: AbortSignal,
): Promise<UserMessage> {
  const inputs = parts.filter((part) => part.type === "file");
  const files = inputs.length > 0 ? await runtime.files.accept(userId, inputs, { chatId, signal }) : [];
  // An id names one message of a branch, for edits and for paging.
  const isFree = id !== undefined && !earlier.some(({ run }) => run.message.id === id || run.id === id);
  return {
    id: isFree ? id : randomUUID(),
    parts: parts.map(
      (part): UserPart =>
        part.type === "text"
          ? { type: "text", text: part.text }
          : { type: "file", file: files[inputs.indexOf(part)] as FileRef },
    ),
  };
}

/** A chat keeps the provider that first read it, so that no later change of the defaults sends it to another. */
export function optionChanges(runtime: Runtime, { profile, options, earlier }: Turn, input: Prompt): OptionChanges {
  const changes = changesIn(input);
  const { provider, model } = withChanges(options, changes);
  const { providers, defaultModel } = profile;
  const hasOwnModel = runtime.chatModels !== runtime.models;
  if (provider || hasOwnModel) return changes;
  // A chat of the first release may name none, but its steps say where they went.
  const origin = earlier.findLast(({ steps }) => steps.length > 0)?.steps.at(-1)?.start.origin;
  const former = origin === undefined || input.model ? undefined : providerOfOrigin(providers, origin);
  const usual = !model && defaultModel?.provider ? defaultModel : { provider: providers[0]?.id };
  const kept = former && former !== usual.provider ? { provider: former } : usual;
  return kept.provider ? { ...changes, ...kept } : changes;
}

export async function gatherNotes({ extensions }: Runtime, turn: Turn, timeZone?: string): Promise<Note[]> {
  return (await Promise.all(extensions.map((extension) => extension.prepareContext?.(turn, timeZone) ?? []))).flat();
}

export function firstEvents(
  message: UserMessage,
  notes: Note[],
  replaced?: StoredRun,
  regenerate = false,
): EventBody[] {
  const events: EventBody[] = [{ type: "run.started", message, ...(notes.length > 0 && { notes }) }];
  if (!replaced) return events;
  const { id, compaction, steers } = replaced.run;
  // A summary of older turns holds for the new branch too.
  if (compaction && compaction.runId !== id) events.push({ type: "history.compacted", ...compaction });
  // What the user added while the answer ran is part of what they asked.
  if (regenerate) for (const { text } of steers) events.push({ type: "steer.accepted", id: randomUUID(), text });
  return events;
}
