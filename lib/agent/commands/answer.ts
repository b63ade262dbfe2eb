// An answer to a hook continues the blocked run.
import { allowTools } from "../../db/chat-rows.ts";
import { resumeRun } from "../../db/write-runs.ts";
import { cursorAtEnd } from "../../log/chunks.ts";
import { answerHooks, callsAlwaysAllowed } from "../../log/decisions.ts";
import { applyEvent, type Run } from "../../log/run.ts";
import { unwrapped } from "../../log/sub-agents.ts";
import { changesIn, withChanges } from "../../protocol/chat-options.ts";
import { Refusal } from "../../protocol/errors.ts";
import type { Answer } from "../../protocol/receipt.ts";
import { unlessAborted } from "../../util/unless-aborted.ts";
import type { AnswerOptions, RunStream } from "../agent.ts";
import { runLoop } from "../loop/loop.ts";
import { admitRun } from "../loop/metering.ts";
import { bindCaller } from "../ownership/cancel.ts";
import { tryAppend } from "../ownership/non-owner.ts";
import { claim, supervise } from "../ownership/supervise.ts";
import type { Scope } from "../runtime.ts";
import { type Feed, stamp } from "../streams/feed.ts";
import { follow } from "../streams/follow.ts";
import { streamOf } from "../streams/run-stream.ts";
import { checkTextSize, findRun, requireChat } from "./chat-access.ts";

/** "Always" was said of the tool that the call was made for, and not of one that has taken its name since. */
async function toolsToAllow({ runtime }: Scope, run: Run, answers: Map<string, Answer>): Promise<string[]> {
  const allowed: string[] = [];
  for (const { request } of callsAlwaysAllowed(run, answers)) {
    const { tool, revision } = request;
    if (!(await runtime.tools.isReplaced(tool, revision))) allowed.push(tool);
  }
  return allowed;
}

export async function answer(
  scope: Scope,
  answers: Map<string, Answer>,
  options: AnswerOptions = {},
): Promise<RunStream> {
  const { runtime, chatId, userId } = scope;
  options.signal?.throwIfAborted();
  const [chat, profile] = await Promise.all([
    requireChat(scope),
    runtime.profile(userId),
    runtime.meter.prepare(userId),
  ]);
  const chosen = { ...chat, options: withChanges(chat.options, changesIn(options)) };
  for (;;) {
    const stored = await findRun(scope, chat, options.runId);
    if (!stored) throw new Refusal("conflict", "This chat has no such run waiting for an answer.");
    const events = answerHooks(stored.run, answers);
    for (const event of stamp(events).map(unwrapped))
      if (event.type === "hook.answered") checkTextSize(runtime, JSON.stringify(event.answer));
    await admitRun({ ...scope, profile, chat: chosen }, options.signal);
    const allowed = await toolsToAllow(scope, stored.run, answers);
    const cursor = cursorAtEnd(stored.run);
    let feed: Feed | undefined;

    if (stored.owner) {
      // A call is held open or other sub-agents are at work, here or on another replica, and that process goes on with the run.
      options.signal?.throwIfAborted();
      // In one write: that process may read the grants at once, and an answer which loses to a denial allows nothing.
      if (!(await tryAppend(scope, stored, events, allowed))) continue;
      await runtime.attempts.get(chatId)?.refresh();
      feed = follow(scope, stored);
    } else {
      const earlier = (await runtime.branches.load(chatId, stored.key)).slice(0, -1).map(({ run }) => run);
      options.signal?.throwIfAborted();
      const stamped = stamp(events);
      const attempt = await claim(scope, stored, (lease) => resumeRun(runtime.database, stored, stamped, lease));
      if (!attempt) continue;
      for (const event of stamped) applyEvent(stored.run, event);
      // Only now, so that an answer which lost to a denial allows nothing. If it fails, later calls ask again.
      const granting =
        allowed.length > 0 &&
        allowTools(runtime.database, chatId, allowed).catch((error: unknown) =>
          runtime.observer.onError("allowing a tool", error),
        );
      supervise(scope, attempt, async () => {
        // The run reads the grants when a call starts.
        if (granting) await unlessAborted(granting, attempt.signal);
        await runLoop({ ...scope, attempt, profile, chat: chosen, earlier });
      });
      feed = attempt;
    }
    bindCaller(scope, feed, options, chat.options.onDisconnect ?? profile.onDisconnect);
    return streamOf(feed, cursor);
  }
}
