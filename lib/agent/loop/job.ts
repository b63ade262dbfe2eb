import type { ChatState } from "../../db/chat-rows.ts";
import { throughOutage } from "../../db/through-outage.ts";
import type { Run } from "../../log/run.ts";
import type { Model } from "../../models/model.ts";
import type { Activity } from "../../protocol/messages.ts";
import type { Profile } from "../../protocol/providers.ts";
import type { CallIdentity } from "../../tools/tool.ts";
import { unlessAborted } from "../../util/unless-aborted.ts";
import type { Extension, Turn } from "../extension.ts";
import type { LoopAttempt } from "../ownership/child-attempt.ts";
import type { Scope } from "../runtime.ts";

/** Everything that an attempt works from. */
export type Job = Scope & {
  attempt: LoopAttempt;
  profile: Profile;
  chat: Pick<ChatState, "options" | "titled">;
  /** The runs before this one on its branch. A sub-agent has none. */
  earlier: Run[];
  /** Of a sub-agent. */
  parent?: Job;
};

/** As much of a job as says who asks which model. */
export type Asker = Pick<Job, "runtime" | "userId" | "profile"> & { chat: Pick<ChatState, "options"> };

export const topOf = (job: Job): Job => (job.parent ? topOf(job.parent) : job);
const depthOf = ({ parent }: Job): number => (parent ? depthOf(parent) + 1 : 0);

/** The chat's branch, down to the top run. */
export function branchOf(job: Job): Run[] {
  const { earlier, attempt } = topOf(job);
  return [...earlier, attempt.run];
}

export function chatModel({ runtime, profile, chat }: Asker, signal: AbortSignal): Promise<Model> {
  const { providers, defaultModel: usual = {} } = profile;
  const { provider, model } = chat.options;
  // The usual model stands in only for a chat that is with its provider.
  const takesUsual = !model && (!provider || (!usual.provider && provider === providers[0]?.id));
  return runtime.chatModels.resolve(providers, takesUsual ? usual : { provider, model }, signal);
}

/** The model that writes titles and summaries. It is the first provider's, so a chat that is kept elsewhere uses its own. */
export async function taskModel(job: Job, signal: AbortSignal): Promise<Model> {
  const { settings, models, chatModels } = job.runtime;
  const { providers } = job.profile;
  const own = await chatModel(job, signal);
  // A program that brings its own model can only mean the task model for its chats.
  const isAtFirst = providers.length > 0 && (own.provider === providers[0]?.id || chatModels !== models);
  return settings.taskModel && isAtFirst ? models.resolve(providers, { model: settings.taskModel }, signal) : own;
}

/** A sub-agent's call belongs to the top run, but has the sub-agent's signal, so that it also stops if only that fails. */
export function identityOf(job: Job, callId: string): CallIdentity {
  const { attempt, chatId, userId } = topOf(job);
  return { signal: job.attempt.signal, callId, chatId, runId: attempt.run.id, userId };
}

/** Passes a value through the extensions. Stop waits for none of them, and a short outage fails none. */
export async function askExtensions<T>(
  job: Job,
  first: T,
  ask: (extension: Extension, turn: Turn, soFar: T) => T | Promise<T> | undefined,
): Promise<T> {
  const { runtime, attempt, chatId, userId, profile, chat, earlier } = topOf(job);
  const { signal, run } = attempt;
  const turn: Turn = { chatId, userId, profile, options: chat.options, earlier, run, depth: depthOf(job), signal };
  async function askAll(): Promise<T> {
    let value = first;
    for (const extension of runtime.extensions) value = (await ask(extension, turn, value)) ?? value;
    return value;
  }
  return unlessAborted(
    throughOutage(runtime.settings.leaseSeconds * 1000, askAll, () => signal.aborted),
    signal,
  );
}

export const retold = (job: Job, branch: Run[], reader: "step" | "summary"): Promise<Run[]> =>
  askExtensions(job, branch, (extension, turn, soFar) => extension.retell?.(turn, soFar, reader));

export function showActivity({ attempt }: Job, activity: Activity | undefined): void {
  if (activity) attempt.setNotice("activity", { type: "data-activity", data: activity, transient: true });
  else attempt.clearNotice("activity");
}
