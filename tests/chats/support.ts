import { randomUUID } from "node:crypto";
import { afterAll, beforeAll } from "vitest";
import { setPreferences } from "../../lib/accounts/preferences.ts";
import { type Chats, openChats } from "../../lib/chats/open-chats.ts";
import { loadChat } from "../../lib/db/chat-rows.ts";
import type { Database } from "../../lib/db/database.ts";
import { loadBranch, loadFileEvents, type StoredRun } from "../../lib/db/read-runs.ts";
import { startRun } from "../../lib/db/start-run.ts";
import { appendEvents } from "../../lib/db/write-runs.ts";
import type { EventBody, UserPart } from "../../lib/log/events.ts";
import { currentFiles, foldFiles } from "../../lib/log/files.ts";
import { applyEvent, foldRun } from "../../lib/log/run.ts";
import { toMessages } from "../../lib/log/transcript.ts";
import type { PreferencesBody } from "../../lib/protocol/accounts.ts";
import type { ImportReport, ImportUpdate } from "../../lib/protocol/chats.ts";
import type { ProviderAddress } from "../../lib/protocol/providers.ts";
import { openTestDatabase } from "../support/database.ts";

export const STEP: EventBody = { type: "step.started", model: "m", origin: "o", steers: 0, promptTokens: 1 };
export const STEP_END: EventBody = {
  type: "step.ended",
  finish: "stop",
  usage: { inputTokens: 1, outputTokens: 2, estimated: false },
};
export const COMPLETED: EventBody = { type: "run.ended", ending: { status: "completed" } };
export const said = (text: string): EventBody => ({ type: "part.written", id: "p", kind: "text", text });
export const answer = (text: string) => [STEP, said(text), STEP_END, COMPLETED];

let clock = Date.UTC(2025, 0, 1);

/** One database for a file's tests, which keep apart by each having users of their own. */
export function useChats(kind: Database["kind"]) {
  const world = {
    database: undefined as unknown as Database,
    chats: undefined as unknown as Chats,
    /** A test that moves chats between servers changes these in between. */
    providers: [] as ProviderAddress[],
    setPreferences: (userId: string, change: PreferencesBody) =>
      setPreferences({ database: world.database, cache: { drop() {} } }, userId, change),

    async append(stored: StoredRun, bodies: EventBody[]) {
      const events = bodies.map((event) => ({ ...event, at: clock++ }));
      const appended = await appendEvents(world.database, stored, events);
      if (!appended) throw new Error("The append was refused.");
      stored.owner = appended.owner;
      for (const event of events) applyEvent(stored.run, event);
    },

    /** Writes a turn as the agent does. `parentKey` makes a branch. */
    async turn(
      userId: string,
      chatId: string,
      asks: string | UserPart[],
      events: EventBody[],
      parentKey?: string | null,
    ) {
      const expectedHead = (await loadChat(world.database, chatId))?.headKey;
      const parts: UserPart[] = typeof asks === "string" ? [{ type: "text", text: asks }] : asks;
      const lease = { owner: randomUUID(), seconds: 600, limit: { userId } };
      const stored: StoredRun = {
        key: randomUUID(),
        parentKey: parentKey === undefined ? (expectedHead ?? null) : parentKey,
        kind: "turn",
        owner: lease.owner,
        leaseExpired: false,
        run: foldRun(randomUUID(), [{ type: "run.started", message: { id: randomUUID(), parts }, at: clock++ }]),
      };
      await startRun(world.database, { chatId, title: "A chat", expectedHead, stored, lease });
      await world.append(stored, events);
      return stored;
    },

    async messages(chatId: string) {
      const { headKey } = (await loadChat(world.database, chatId))!;
      return (await loadBranch(world.database, headKey!)).flatMap(({ run }) => toMessages(run));
    },

    async files(userId: string, chatId: string) {
      const { headKey } = (await loadChat(world.database, chatId))!;
      const shared = await world.chats.files.ofChat(chatId, userId).shared();
      return currentFiles(foldFiles(shared, await loadFileEvents(world.database, headKey!)));
    },

    async read(userId: string, chatId: string, name: string) {
      const file = (await world.files(userId, chatId)).find((held) => held.name === name)!;
      return world.chats.files.ofChat(chatId, userId).read(file.id);
    },

    async texts(chatId: string) {
      const textOf = (part: { type: string; text?: string }) => (part.type === "text" ? part.text : "");
      return (await world.messages(chatId)).map(({ parts }) => parts.map(textOf).join(""));
    },

    async import(userId: string, file: string | Uint8Array | object): Promise<ImportReport> {
      const bytes = file instanceof Uint8Array ? file : typeof file === "string" ? file : JSON.stringify(file);
      const reply = await world.chats.import(
        userId,
        new Blob([bytes as BlobPart]).stream(),
        new AbortController().signal,
      );
      const last: ImportUpdate = JSON.parse((await reply.text()).trim().split("\n").at(-1)!);
      if (last.type !== "report") throw new Error("The import ended without a report.");
      return last.report;
    },
  };
  beforeAll(async () => {
    world.database = await openTestDatabase(kind);
    world.chats = openChats({
      ...world,
      providers: async () => world.providers,
      onError: (doing, error) => console.error(doing, error),
    });
  });
  afterAll(async () => {
    await world.chats.close();
    await world.database.close();
  });
  return world;
}
