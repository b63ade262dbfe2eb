// A person's memories. Their text is only here: a chat's log names them by id, so deleting one deletes it.
import { and, eq, inArray, isNull, type SQL } from "drizzle-orm";
import type { Cache } from "../accounts/cache.ts";
import type { Database, Orm } from "../db/database.ts";
import { preferences } from "../db/schema/accounts.ts";
import { memories } from "../db/schema/memory.ts";
import { Refusal } from "../protocol/errors.ts";
import type { KeptMemory, Memory } from "../protocol/memory.ts";
import { MEMORY_SIZE, MOST_MEMORIES } from "../protocol/memory-limits.ts";

/** The run that forgets a memory, or whose Undo does. Only that run can bring it back. */
export type Forgetter = { chatId: string; runId: string };

export type NewMemory = Pick<Memory, "id" | "text"> & Partial<Memory>;

export interface MemoryStore {
  /** Those that models are given, oldest first. It may come from the cache. */
  given(userId: string): Promise<Memory[]>;
  list(userId: string): Promise<Memory[]>;
  find(userId: string, id: string): Promise<KeptMemory>;
  /** Gives the memory that has this text, which may have been there already. */
  add(userId: string, memory: NewMemory, signal?: AbortSignal): Promise<Memory>;
  edit(userId: string, id: string, text: string): Promise<Memory>;
  /** For good. */
  delete(userId: string, id: string): Promise<void>;
  deleteAll(userId: string): Promise<void>;
  /** Gives the number that it found. */
  forget(userId: string, ids: string[], by: Forgetter, signal?: AbortSignal): Promise<number>;
  /** It never refuses, even if memory has filled up since: an Undo must not lose anything. */
  bringBack(userId: string, ids: string[], by: Forgetter): Promise<void>;
}

type Row = typeof memories.$inferSelect;

const noSuchMemory = (): Refusal => new Refusal("not-found", "There is no such memory. It may have been deleted.");

const memoryOf = ({ id, text, createdAt, editedAt }: Row): Memory => ({
  id,
  text,
  createdAt: createdAt.getTime(),
  editedAt: editedAt?.getTime(),
});

const own = (userId: string, ...more: SQL[]): SQL | undefined => and(eq(memories.userId, userId), ...more);
const isInUse = isNull(memories.forgottenIn);

export const sizeOf = (all: Pick<Memory, "text">[]): number => all.reduce((sum, { text }) => sum + text.length, 0);

export async function memoriesOf(orm: Orm, userId: string): Promise<Memory[]> {
  const rows = await orm.select().from(memories).where(own(userId, isInUse)).orderBy(memories.createdAt, memories.id);
  return rows.map(memoryOf);
}

function checkRoom(others: Memory[], text: string): void {
  const limit =
    others.length >= MOST_MEMORIES
      ? `${MOST_MEMORIES} memories`
      : sizeOf(others) + text.length > MEMORY_SIZE && `${MEMORY_SIZE.toLocaleString("en")} characters`;
  if (limit) throw new Refusal("conflict", `Memory is full: it holds ${limit}. Delete or shorten a memory first.`);
}

export function memoryStore(database: Database, cache: Cache): MemoryStore {
  const { orm } = database;

  /** One person's changes take turns at their row of preferences, which keeps the size exact across replicas. */
  async function change<T>(
    userId: string,
    work: (tx: Orm, before: Memory[]) => Promise<T>,
    signal?: AbortSignal,
  ): Promise<T> {
    const result = await database.transaction(async (tx) => {
      await tx
        .insert(preferences)
        .values({ userId })
        .onConflictDoUpdate({ target: preferences.userId, set: { userId } });
      const done = await work(tx, await memoriesOf(tx, userId));
      const hasMemories = (await tx.$count(memories, own(userId, isInUse))) > 0;
      await tx.update(preferences).set({ hasMemories }).where(eq(preferences.userId, userId));
      // After a Stop that came while it waited, nothing is committed.
      signal?.throwIfAborted();
      return done;
    });
    cache.drop();
    return result;
  }

  return {
    given: (userId) => cache.get(`memories ${userId}`, () => memoriesOf(orm, userId)),
    list: (userId) => memoriesOf(orm, userId),
    async find(userId, id) {
      const [row] = await orm
        .select()
        .from(memories)
        .where(own(userId, eq(memories.id, id)));
      if (!row) throw noSuchMemory();
      return { ...memoryOf(row), forgotten: row.forgottenIn !== null };
    },
    add: (userId, { id, text, createdAt = Date.now(), editedAt }, signal) =>
      change(
        userId,
        async (tx, before) => {
          const same = before.find((memory) => memory.text === text);
          if (same) return same;
          checkRoom(before, text);
          const times = { createdAt: new Date(createdAt), editedAt: editedAt ? new Date(editedAt) : null };
          const [row] = await tx
            .insert(memories)
            .values({ userId, id, text, ...times })
            .onConflictDoNothing()
            .returning();
          if (!row) throw new Refusal("conflict", "Another memory has that id.");
          return memoryOf(row);
        },
        signal,
      ),
    edit: (userId, id, text) =>
      change(userId, async (tx, before) => {
        const old = before.find((memory) => memory.id === id);
        if (!old) throw noSuchMemory();
        if (text === old.text) return old;
        if (text.length > old.text.length)
          checkRoom(
            before.filter((memory) => memory !== old),
            text,
          );
        const editedAt = new Date();
        await tx
          .update(memories)
          .set({ text, editedAt })
          .where(own(userId, eq(memories.id, id)));
        return { ...old, text, editedAt: editedAt.getTime() };
      }),
    delete: (userId, id) =>
      change(userId, async (tx) => {
        const gone = await tx
          .delete(memories)
          .where(own(userId, eq(memories.id, id)))
          .returning();
        if (gone.length === 0) throw noSuchMemory();
      }),
    deleteAll: (userId) => change(userId, async (tx) => void (await tx.delete(memories).where(own(userId)))),
    forget: (userId, ids, { chatId, runId }, signal) =>
      change(
        userId,
        async (tx) => {
          const found = await tx
            .update(memories)
            .set({ forgottenIn: chatId, forgottenBy: runId })
            .where(own(userId, isInUse, inArray(memories.id, ids)))
            .returning();
          return found.length;
        },
        signal,
      ),
    bringBack: (userId, ids, { chatId, runId }) =>
      change(userId, async (tx) => {
        const byThatRun = [eq(memories.forgottenIn, chatId), eq(memories.forgottenBy, runId)];
        await tx
          .update(memories)
          .set({ forgottenIn: null, forgottenBy: null })
          .where(own(userId, inArray(memories.id, ids), ...byThatRun));
      }),
  };
}
