// Compaction on request. It is a run outside the tree, so it has a lease, and Stop reaches it from any replica.
import { randomUUID } from "node:crypto";
import { planCompaction } from "../../log/compaction.ts";
import { settle } from "../../log/decisions.ts";
import type { Compaction } from "../../log/events.ts";
import { foldRun } from "../../log/run.ts";
import { Refusal } from "../../protocol/errors.ts";
import type { AttemptOptions } from "../agent.ts";
import { admitRun } from "../loop/metering.ts";
import { KEEP_SHARE, summarise } from "../loop/summaries.ts";
import { bindCaller } from "../ownership/cancel.ts";
import { loadLive, tryAppend } from "../ownership/non-owner.ts";
import { claimNew, supervise } from "../ownership/supervise.ts";
import type { Scope } from "../runtime.ts";
import { stamp } from "../streams/feed.ts";
import { checkTextSize, requireChat, requireIdle } from "./chat-access.ts";

export async function compact(
  scope: Scope,
  options: AttemptOptions & { instructions?: string } = {},
): Promise<{ summary: string }> {
  const { runtime, chatId, userId } = scope;
  options.signal?.throwIfAborted();
  checkTextSize(runtime, options.instructions ?? "");
  const [chat, profile] = await Promise.all([
    requireChat(scope),
    runtime.profile(userId),
    runtime.meter.prepare(userId),
  ]);
  await requireIdle(scope, chat);
  const { headKey } = chat;
  const earlier = headKey ? (await runtime.branches.load(chatId, headKey)).map(({ run }) => run) : [];
  if (!headKey || !planCompaction(earlier, KEEP_SHARE))
    throw new Refusal("conflict", "There is nothing new to summarise. The newest turn stays as it is.");

  await admitRun({ ...scope, profile, chat }, options.signal);
  options.signal?.throwIfAborted();
  const key = randomUUID();
  const run = foldRun(key, stamp([{ type: "run.started", message: { id: key, parts: [] } }]));
  const attempt = await claimNew(
    scope,
    { key, parentKey: null, kind: "compaction", run },
    { title: chat.title, expectedHead: headKey },
  );

  let compaction: Compaction | undefined;
  supervise(scope, attempt, async () => {
    compaction = await summarise(
      { ...scope, attempt, profile, chat, earlier },
      earlier,
      KEEP_SHARE,
      options.instructions,
    );
    await attempt.decide((run) => {
      attempt.signal.throwIfAborted();
      return settle(run, { status: "completed" });
    });
  });
  bindCaller(scope, attempt, { ...options, onDisconnect: "stop" }, "stop");
  await attempt.done;

  options.signal?.throwIfAborted();
  const ending = attempt.run.end?.ending;
  if (ending?.reason === "budget")
    throw new Refusal("over-budget", "The summary was stopped, because your budget is spent. Nothing has changed.");
  if (ending?.status === "failed") throw new Refusal("unavailable", ending.error ?? "The summary failed.");
  if (ending?.status !== "completed" || !compaction)
    throw new Refusal("conflict", "The summary was stopped. Nothing has changed.");
  if (!(await tryAppend(scope, await loadLive(scope, headKey), [{ type: "history.compacted", ...compaction }]))) {
    throw new Refusal("conflict", "The chat moved on before the summary was stored. Nothing has changed.");
  }
  return { summary: compaction.summary };
}
