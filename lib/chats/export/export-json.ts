import { and, eq, isNotNull } from "drizzle-orm";
import type { Database, Orm } from "../../db/database.ts";
import { loadChatRuns } from "../../db/read-runs.ts";
import { preferences } from "../../db/schema/accounts.ts";
import { chats, runs } from "../../db/schema/chats.ts";
import { files } from "../../db/schema/files.ts";
import { imports } from "../../db/schema/imports.ts";
import { exportedFiles } from "../../files/exported-file.ts";
import { withoutOwnInstructions } from "../../log/given.ts";
import { memoriesOf } from "../../memory/store.ts";
import { exportProjects } from "../../projects/transfer/export-projects.ts";
import { withDefaults } from "../../protocol/chat-options.ts";
import type { ProviderAddress } from "../../protocol/providers.ts";
import { exportSchedules } from "../../schedules/transfer.ts";
import { findChat, type StoredChat } from "../change-chat.ts";
import { nativeOrigin } from "../chat-origin.ts";
import { endedEvents } from "../ended-events.ts";
import { EXPORT_VERSION, type ExportedChat, type ExportedPreferences } from "./export-format.ts";
import { markFor } from "./provider-marks.ts";

/** Taken at the start, so that a chat which moves up the list meanwhile is neither missed nor written twice. */
export async function chatIdsOf(orm: Orm, userId: string): Promise<string[]> {
  const mine = and(eq(chats.userId, userId), isNotNull(chats.headKey));
  const rows = await orm.select({ id: chats.id }).from(chats).where(mine).orderBy(chats.createdAt, chats.id);
  return rows.map(({ id }) => id);
}

export type Exporter = { database: Database; userId: string; providers: ProviderAddress[] };

async function preferencesOf({ database, userId, providers }: Exporter): Promise<ExportedPreferences | undefined> {
  const [row] = await database.orm.select().from(preferences).where(eq(preferences.userId, userId));
  if (!row) return undefined;
  const { userId: _, hasMemories: __, ...chosen } = row;
  return { ...chosen, providerMark: markFor(chosen.defaultModel ?? {}, providers) };
}

async function withoutFiles({ database, providers }: Exporter, chat: StoredChat): Promise<Omit<ExportedChat, "files">> {
  const { orm } = database;
  const stored = await loadChatRuns(database, chat.id);
  const rows = await orm
    .select({ key: runs.key, id: runs.id, at: runs.createdAt, leftAt: runs.leftAt })
    .from(runs)
    .where(eq(runs.chatId, chat.id));
  const byKey = new Map(rows.map((row) => [row.key, row]));
  const [imported] = await orm.select().from(imports).where(eq(imports.chatId, chat.id));
  return {
    id: chat.id,
    origin: imported?.origin ?? nativeOrigin(chat),
    title: chat.title,
    titled: chat.titled,
    pinned: chat.pinned,
    archived: chat.archived || undefined,
    projectId: chat.projectId ?? undefined,
    options: withDefaults(chat.options),
    providerMark: markFor(chat.options, providers),
    createdAt: chat.createdAt.getTime(),
    updatedAt: chat.updatedAt.getTime(),
    head: byKey.get(chat.headKey ?? "")?.id,
    runs: stored.map(({ key, parentKey, run }) => ({
      id: run.id,
      parent: byKey.get(parentKey ?? "")?.id,
      at: byKey.get(key)?.at.getTime() ?? run.startedAt,
      leftAt: byKey.get(key)?.leftAt?.getTime(),
      events: endedEvents(run),
    })),
  };
}

/** A chat to a line. One chat's log, or one file, is in memory at a time. */
export async function* exportJson(
  exporter: Exporter,
  chatIds: string[],
  { withPreferences = false } = {},
): AsyncGenerator<string> {
  const { database, userId } = exporter;
  const head = {
    format: "saywhen",
    version: EXPORT_VERSION,
    preferences: withPreferences ? await preferencesOf(exporter) : undefined,
    schedules: withPreferences ? await exportSchedules(exporter) : undefined,
    memories: withPreferences ? await memoriesOf(database.orm, userId) : undefined,
  };
  yield `${JSON.stringify(head).slice(0, -1)},`;
  if (withPreferences) yield* exportProjects(database.orm, userId, exporter.providers);
  yield '"chats":[';
  let separator = "\n";
  for (const id of chatIds) {
    const chat = await findChat(database.orm, id);
    // While the reader took its time, the chat may have been deleted, and its id taken by someone else.
    if (chat?.userId !== userId) continue;
    const exported = await withoutFiles(exporter, chat);
    // One chat is what people pass on to others.
    if (!withPreferences) for (const run of exported.runs) run.events = run.events.map(withoutOwnInstructions);
    yield `${separator}${JSON.stringify(exported).slice(0, -1)},"files":[`;
    yield* exportedFiles(database.orm, eq(files.chatId, chat.id));
    yield "]}";
    separator = ",\n";
  }
  yield "\n]}\n";
}
