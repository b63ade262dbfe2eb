// The user's Stop.

import type { StoredRun } from "../../db/read-runs.ts";
import { noteEarlyStop } from "../../db/start-run.ts";
import { claimStop } from "../../log/decisions.ts";
import { toReceipt } from "../../log/receipt.ts";
import { noSuchChat } from "../../protocol/errors.ts";
import { Id } from "../../protocol/ids.ts";
import type { Receipt } from "../../protocol/receipt.ts";
import { pollFor } from "../../util/poll-for.ts";
import { cancelRun } from "../ownership/cancel.ts";
import { loadLive, tryAppend } from "../ownership/non-owner.ts";
import type { Scope } from "../runtime.ts";
import { findChat, findRun, noSuchRun } from "./chat-access.ts";

/** Stop may overtake the request that starts its run, or even its chat. */
const UNKNOWN_RUN_PATIENCE_MS = 2000;

async function findTarget(scope: Scope, runId: string | undefined): Promise<StoredRun> {
  const { runtime, chatId, userId } = scope;
  const isMeant = (owner: string, id: string): boolean => owner === userId && (runId ?? id) === id;
  let chatExists = false;
  const look = async (): Promise<StoredRun | undefined> => {
    // Without a query, so that the model's connection closes at once.
    const attempt = runtime.attempts.get(chatId);
    if (attempt && isMeant(attempt.userId, attempt.run.id)) return attempt.stored;
    const accepting = [...runtime.accepting].filter(
      (message) => message.scope.chatId === chatId && isMeant(message.scope.userId, message.runId),
    );
    for (const message of accepting) message.isStopped = true;
    await Promise.all(accepting.map(({ over }) => over));
    const chat = await findChat(scope);
    chatExists = chat !== undefined;
    return chat && findRun(scope, chat, runId);
  };
  let target = await look();
  if (!target && runId !== undefined && Id.safeParse(runId).success) {
    // Its message may still be uploading, or be with another replica, for longer than anyone would wait here.
    await noteEarlyStop(runtime.database, chatId, runId, userId);
    target = await pollFor(UNKNOWN_RUN_PATIENCE_MS, look);
  }
  if (!target) throw chatExists ? noSuchRun() : noSuchChat();
  return target;
}

export async function stop(scope: Scope, runId?: string): Promise<Receipt> {
  const target = await findTarget(scope, runId);
  const hadEnded = target.run.end !== undefined;
  let stored = hadEnded ? target : await cancelRun(scope, target.key, "user");
  scope.runtime.titles.get(scope.chatId)?.abort();
  if (runId !== undefined || !hadEnded) {
    const claimed = await tryAppend(scope, stored, claimStop(stored.run, Date.now()));
    if (!claimed) stored = await loadLive(scope, stored.key);
  }
  return toReceipt(stored.run);
}
