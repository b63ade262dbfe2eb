import { setTimeout as sleep } from "node:timers/promises";
import { refreshRun, type StoredRun } from "../../db/read-runs.ts";
import { isAbandoned, loadLive, type Where } from "../ownership/non-owner.ts";
import { Feed } from "./feed.ts";

/** Deltas are too many to notify of. */
const POLL_MS = 80;

async function poll(where: Where, feed: Feed): Promise<void> {
  const { runtime } = where;
  let lastRead = performance.now();
  do {
    await sleep(POLL_MS);
    if (runtime.closing) feed.isDetached = true;
    else {
      try {
        if (!(await refreshRun(runtime.database, feed.stored))) feed.endUncommitted();
        else if (isAbandoned(runtime, feed.stored)) feed.stored = await loadLive(where, feed.stored.key);
        lastRead = performance.now();
      } catch {
        // Its owner has given up by now, or is the only one who can still reach the database.
        feed.isDetached = performance.now() - lastRead > runtime.settings.leaseSeconds * 1000;
      }
    }
    feed.announce();
  } while (feed.run.status === "running" && feed.hasListeners && !feed.isDetached);
}

/** A feed of a running run: its attempt if that is here, else the log, read for as long as somebody listens. */
export function follow(where: Where, stored: StoredRun): Feed {
  const attempt = where.runtime.attempts.get(where.chatId);
  if (attempt?.owner === stored.owner) return attempt;
  const feed = new Feed(stored);
  poll(where, feed);
  return feed;
}
