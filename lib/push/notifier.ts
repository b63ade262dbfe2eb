// The work in the background. Nothing that a run or a request does waits for a push.
import { setMaxListeners } from "node:events";
import type { Agent, Appended } from "../agent/agent.ts";
import type { CoreServices } from "../capability.ts";
import { driverError } from "../db/errors.ts";
import { GRACE_MS } from "../protocol/push-limits.ts";
import { sendDue, tell } from "./deliver.ts";
import { subscribers } from "./devices.ts";
import { resealKeys } from "./keys.ts";
import { type News, topicsOf } from "./news.ts";
import { addPending, dropPending } from "./pending.ts";

/** For what a replica left behind when it stopped. */
const SWEEP_MS = 30_000;
/** A timer may fire a little early by the database's clock. */
const SLACK_MS = 50;

export type Notifier = {
  /** Returns the function that ends it. */
  start(agent: Agent): () => Promise<void>;
  /** The person has this chat before their eyes, and needs no push for what has happened in it. */
  seen(userId: string, chatId: string): Promise<void>;
  /** For what happens outside any run. */
  announce(userId: string, news: News): void;
};

export function notifierOf(services: CoreServices): Notifier {
  const closing = new AbortController();
  const { signal } = closing;
  setMaxListeners(0, signal);
  const working = new Set<Promise<unknown>>();

  function inBackground(work: () => Promise<unknown>): void {
    if (signal.aborted) return;
    const done = work()
      .catch((error: unknown) => services.onError("preparing a push", driverError(error)))
      .finally(() => working.delete(done));
    working.add(done);
  }

  const sweep = (): void =>
    inBackground(async () => (await subscribers(services)).size > 0 && !signal.aborted && sendDue(services, signal));

  function onAppended({ userId, stored: { key, kind, run }, events }: Appended): void {
    const topics = kind === "turn" ? topicsOf(run, events) : [];
    if (topics.length === 0) return;
    inBackground(async () => {
      const people = await subscribers(services);
      const mayHaveDevice = userId === undefined ? people.size > 0 : people.has(userId);
      if (mayHaveDevice && (await addPending(services.database, key, topics)))
        setTimeout(sweep, GRACE_MS + SLACK_MS).unref();
    });
  }

  return {
    start(agent) {
      agent.onAppended(onAppended);
      inBackground(() => resealKeys(services));
      const sweeping = setInterval(sweep, SWEEP_MS).unref();
      return async () => {
        clearInterval(sweeping);
        closing.abort();
        await Promise.all(working);
      };
    },
    async seen(userId, chatId) {
      if ((await subscribers(services)).has(userId)) await dropPending(services.database, userId, chatId);
    },
    announce: (userId, news) => inBackground(() => tell(services, userId, news, signal)),
  };
}
