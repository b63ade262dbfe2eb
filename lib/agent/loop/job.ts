import type { ChatState } from "../../db/chat-rows.ts";
import type { Run } from "../../log/run.ts";
import { openCalls } from "../../log/schedule.ts";
import type { Model } from "../../models/model.ts";
import type { Activity } from "../../protocol/messages.ts";
import { DEMO_PROVIDER, type Profile } from "../../protocol/providers.ts";
import type { Tool } from "../../tools/tool.ts";
import type { Attempt } from "../ownership/attempt.ts";
import type { Scope } from "../runtime.ts";

/** Everything that an attempt works from. */
export type Job = Scope & {
  attempt: Attempt;
  profile: Profile;
  chat: Pick<ChatState, "options" | "titled">;
  /** The runs before this one on its branch. */
  earlier: Run[];
};

export function chatModel({ runtime, profile, chat }: Job, signal: AbortSignal): Promise<Model> {
  const { provider, model } = chat.options;
  return runtime.chatModels.resolve(
    profile.providers,
    provider || model ? { provider, model } : (profile.defaultModel ?? {}),
    signal,
  );
}

/** The model that writes titles and summaries. */
export function taskModel(job: Job, signal: AbortSignal): Promise<Model> {
  const model = job.runtime.settings.taskModel;
  const { providers } = job.profile;
  if (!model || providers.length === 0) return chatModel(job, signal);
  return job.runtime.models.resolve(providers, { model }, signal);
}

export function showActivity({ attempt }: Job, activity: Activity | undefined): void {
  if (activity) attempt.setNotice("activity", { type: "data-activity", data: activity, transient: true });
  else attempt.notices.delete("activity");
}

export async function offeredTools(job: Job, model: Model): Promise<Tool[]> {
  const tools = await job.runtime.tools.list({
    signal: job.attempt.signal,
    admin: job.profile.admin,
    demo: model.provider === DEMO_PROVIDER,
    needed: openCalls(job.attempt.run).map(({ request }) => request.tool),
    onWait: () => showActivity(job, { kind: "starting-tools" }),
  });
  showActivity(job, undefined);
  return tools;
}
