// A project's passages are numbered, and each range of numbers is a block with a small index of its own. So adding or
// removing a file rebuilds only its blocks, however large the project is.
import { and, desc, eq, inArray, sql } from "drizzle-orm";
import type { Orm } from "../../db/database.ts";
import { projectBlocks } from "../../db/schema/project-index.ts";
import { BLOCK_PASSAGES } from "./postings.ts";

type Numbered = { first: number | null; count: number | null };

/** The blocks that hold a file's passages. None, if those have no numbers yet. */
export function blocksOf({ first, count }: Numbered): number[] {
  if (first === null || !count) return [];
  const [from, to] = [Math.floor(first / BLOCK_PASSAGES), Math.floor((first + count - 1) / BLOCK_PASSAGES)];
  return Array.from({ length: to - from + 1 }, (_, index) => from + index);
}

export async function markStale(orm: Orm, projectId: string, blocks: number[]): Promise<void> {
  if (blocks.length === 0) return;
  await orm
    .update(projectBlocks)
    .set({ version: sql`${projectBlocks.version} + 1` })
    .where(and(eq(projectBlocks.projectId, projectId), inArray(projectBlocks.number, blocks)));
}

/** `hasAll` says whether a search finds all of a file's passages. */
export async function readProgress(
  orm: Orm,
  projectId: string,
): Promise<{ isStale: boolean; hasAll(cut: Numbered): boolean }> {
  const blocks = await orm.select().from(projectBlocks).where(eq(projectBlocks.projectId, projectId));
  const builtTo = new Map(blocks.map(({ number, usedWhenBuilt }) => [number, number * BLOCK_PASSAGES + usedWhenBuilt]));
  return {
    isStale: blocks.some(({ built, version }) => built < version),
    hasAll(cut) {
      const end = (cut.first ?? 0) + (cut.count ?? 0);
      return blocksOf(cut).every((block) => (builtTo.get(block) ?? 0) >= Math.min(end, (block + 1) * BLOCK_PASSAGES));
    },
  };
}

/** Oldest first. */
export async function staleBlocks(orm: Orm, projectId: string): Promise<number[]> {
  const rows = await orm
    .select({ number: projectBlocks.number })
    .from(projectBlocks)
    .where(and(eq(projectBlocks.projectId, projectId), sql`built < version`))
    .orderBy(projectBlocks.number);
  return rows.map(({ number }) => number);
}

/** The first of `count` numbers that no passage of the project has had. The caller holds the project's lease. */
export async function takeNumbers(tx: Orm, projectId: string, count: number): Promise<number> {
  const [last] = await tx
    .select()
    .from(projectBlocks)
    .where(eq(projectBlocks.projectId, projectId))
    .orderBy(desc(projectBlocks.number))
    .limit(1);
  const first = last ? last.number * BLOCK_PASSAGES + last.used : 0;
  const blocks = blocksOf({ first, count }).map((number) => ({
    projectId,
    number,
    used: Math.min(BLOCK_PASSAGES, first + count - number * BLOCK_PASSAGES),
  }));
  if (blocks.length === 0) return first;
  await tx
    .insert(projectBlocks)
    .values(blocks)
    .onConflictDoUpdate({ target: [projectBlocks.projectId, projectBlocks.number], set: { used: sql`excluded.used` } });
  return first;
}
