// Reading runs that another replica owns. Deltas are too many to notify of, so one query asks which have news.
import { setTimeout as sleep } from "node:timers/promises";
import { progressOfRuns, refreshRun, type StoredRun } from "../../db/read-runs.ts";
import { isAbandoned, loadLive, type Where } from "../ownership/non-owner.ts";
import type { FollowedRun, Runtime } from "../runtime.ts";
import { Feed } from "./feed.ts";

const POLL_MS = 80;

async function catchUp(runtime: Runtime, followed: FollowedRun, progress: string | undefined): Promise<void> {
  const { feed, chatId } = followed;
  if (progress === undefined || progress !== followed.progress) {
    if (!(await refreshRun(runtime.database, feed.stored))) feed.endUncommitted();
    else if (isAbandoned(runtime, feed.stored)) feed.stored = await loadLive({ runtime, chatId }, feed.stored.key);
    feed.announce();
  }
  Object.assign(followed, { progress, readAt: performance.now() });
}

async function readAll(runtime: Runtime): Promise<void> {
  const all = [...runtime.followed];
  const keys = all.map(({ feed }) => feed.stored.key);
  const progress = await progressOfRuns(runtime.database, keys);
  await Promise.allSettled(all.map((followed) => catchUp(runtime, followed, progress.get(followed.feed.stored.key))));
}

async function poll(runtime: Runtime): Promise<void> {
  while (runtime.followed.size > 0) {
    await sleep(POLL_MS);
    // An outage is ridden out for a lease. Then the owner has given up, or is the only one who can reach the database.
    if (!runtime.closing) await readAll(runtime).catch(() => {});
    for (const followed of runtime.followed) {
      const { feed, readAt } = followed;
      if (runtime.closing || performance.now() - readAt > runtime.settings.leaseSeconds * 1000) {
        feed.isDetached = true;
        feed.announce();
      }
      if (feed.run.status !== "running" || !feed.hasListeners || feed.isDetached) runtime.followed.delete(followed);
    }
  }
}

/** A feed of a running run: its attempt if that is here, else the log, read for as long as somebody listens. */
export function follow({ runtime, chatId }: Where, stored: StoredRun): Feed {
  const attempt = runtime.attempts.get(chatId);
  if (attempt?.owner === stored.owner) return attempt;
  for (const { feed } of runtime.followed) {
    // One that is behind would show the new reader a hook that they have just answered.
    if (feed.stored.key === stored.key && feed.run.events.length >= stored.run.events.length) return feed;
  }
  const feed = new Feed(stored);
  runtime.followed.add({ chatId, feed, readAt: performance.now() });
  if (runtime.followed.size === 1) poll(runtime);
  return feed;
}
