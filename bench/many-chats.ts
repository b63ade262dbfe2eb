// How the sidebar and search slow down between 1,000 chats and 10,000, each of 20 messages.

import { randomUUID } from "node:crypto";
import { openCache } from "../lib/accounts/cache.ts";
import { type Chats, openChats } from "../lib/chats/open-chats.ts";
import { indexSome } from "../lib/chats/search/index-runs.ts";
import type { Database } from "../lib/db/database.ts";
import type { EventBody } from "../lib/log/events.ts";
import { memoryStore } from "../lib/memory/store.ts";
import { LOCAL_USER } from "../lib/protocol/providers.ts";
import { medianOf } from "./client.ts";
import { wordOfRank, writer } from "./zipf.ts";

const TURNS_PER_CHAT = 10;
const CHATS_PER_STATEMENT = 50;
const REPEATS = 41;
const FIRST_DAY = Date.UTC(2024, 0, 1);

/** In five of the oldest messages, however many there are. */
const RARE = "axolotl";
/** In one message of 200: too few to fill a page from the newest messages, and yet more as the chats grow. */
const MIDDLING = "marmalade";

function turnEvents(number: number, write: (words: number) => string): EventBody[] {
  const planted = [number < 5 ? RARE : "", number % 100 === 0 ? MIDDLING : ""].join(" ");
  return [
    { type: "run.started", message: { id: `u${number}`, parts: [{ type: "text", text: write(15) }] } },
    { type: "step.started", model: "bench", origin: "bench", steers: 0, promptTokens: 20 },
    { type: "part.written", id: "p", kind: "text", text: `${write(80)} ${planted}` },
    { type: "step.ended", finish: "stop", usage: { inputTokens: 20, outputTokens: 100, estimated: false } },
    { type: "run.ended", ending: { status: "completed" } },
  ];
}

const INSERT = `
  with given as (
    select * from json_to_recordset($2::json)
      as given(chat text, title text, key uuid, parent uuid, at timestamptz, last boolean, events json)
  ), chat as (
    insert into chats (id, user_id, title, titled, head_key, created_at, updated_at)
    select chat, $1, title, true, key, at, at from given where last
  ), run as (
    insert into runs (key, chat_id, id, parent_key, status, length, created_at)
    select key, chat, key, parent, 'completed', json_array_length(events), at from given
  )
  insert into events (run_key, seq, data)
  select key, place - 1, data from given, json_array_elements(events) with ordinality as event(data, place)`;

/** Writes the log directly, and leaves the indexing to the product. */
async function seed(database: Database, from: number, to: number, write: (words: number) => string): Promise<void> {
  for (let first = from; first < to; first += CHATS_PER_STATEMENT) {
    const turns: object[] = [];
    for (let chat = first; chat < Math.min(to, first + CHATS_PER_STATEMENT); chat++) {
      const keys = Array.from({ length: TURNS_PER_CHAT }, () => randomUUID());
      for (const [turn, key] of keys.entries()) {
        const number = chat * TURNS_PER_CHAT + turn;
        const at = FIRST_DAY + number * 60_000;
        const events = turnEvents(number, write).map((event) => ({ ...event, at }));
        const place = { key, parent: keys[turn - 1], last: turn === TURNS_PER_CHAT - 1 };
        turns.push({ chat: `chat-${chat}`, title: write(4), at: new Date(at), events, ...place });
      }
    }
    await database.prepared(INSERT, [LOCAL_USER, JSON.stringify(turns)]);
    while (await indexSome(database));
  }
  // Either database does this by itself within a minute or so. Here it must not fall into a measurement.
  await database.orm.execute("vacuum analyze");
}

function medianMs(work: () => Promise<unknown[]>): Promise<number> {
  return medianOf(REPEATS, async () => {
    const began = performance.now();
    if ((await work()).length === 0) throw new Error("A measured request found nothing.");
    return performance.now() - began;
  });
}

async function measure(chats: Chats): Promise<Map<string, number>> {
  const searchFor = (query: string) => async () => (await chats.search(LOCAL_USER, query)).messages;
  const requests = {
    "Sidebar, first page": async () => (await chats.list(LOCAL_USER)).chats,
    "Sidebar, last page": async () =>
      (await chats.list(LOCAL_USER, { cursor: `0_${FIRST_DAY + 510 * 60_000}_a` })).chats,
    "Search, a rare word": searchFor(RARE),
    "Search, a common word": searchFor(wordOfRank(1)),
    "Search, a word in 0.5% of messages": searchFor(MIDDLING),
    "Search, a rare and a common word": searchFor(`${RARE} ${wordOfRank(1)}`),
  };
  for (const request of Object.values(requests)) await medianMs(request); // Warms up the compiler and the caches.
  const figures = new Map<string, number>();
  for (const [name, request] of Object.entries(requests)) figures.set(name, await medianMs(request));
  return figures;
}

export type ManyChatsFigure = { name: string; tenthMs: number; fullMs: number; ratio: number };

/** Fills an empty database to a tenth of `chatCount` and then to all of it. The times are medians, without HTTP. */
export async function measureManyChats(database: Database, chatCount = 10_000): Promise<ManyChatsFigure[]> {
  const chats = openChats({
    database,
    providers: async () => [],
    setPreferences: async () => {},
    memories: memoryStore(database, openCache(database)),
    onError: (doing, error) => console.error(doing, error),
  });
  const write = writer();
  try {
    await seed(database, 0, chatCount / 10, write);
    const tenth = await measure(chats);
    await seed(database, chatCount / 10, chatCount, write);
    const full = await measure(chats);
    return [...full].map(([name, fullMs]) => {
      const tenthMs = tenth.get(name) ?? Number.NaN;
      return { name, tenthMs, fullMs, ratio: fullMs / tenthMs };
    });
  } finally {
    await chats.close();
  }
}
