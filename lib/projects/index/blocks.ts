// A project's passages are numbered, and each range of numbers is a block with a small index of its own. So adding or
// removing a file rebuilds only its blocks, however large the project is.
import { and, eq, inArray, sql } from "drizzle-orm";
import type { Orm } from "../../db/database.ts";
import { projectBlocks } from "../../db/schema/project-index.ts";
import { BLOCK_PASSAGES } from "./postings.ts";

/** The blocks that hold a file's passages. None, if those have no numbers yet. */
export function blocksOf({ first, count }: { first: number | null; count: number | null }): number[] {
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

/** Oldest first. */
export async function staleBlocks(orm: Orm, projectId: string): Promise<number[]> {
  const rows = await orm
    .select({ number: projectBlocks.number })
    .from(projectBlocks)
    .where(and(eq(projectBlocks.projectId, projectId), sql`built < version`))
    .orderBy(projectBlocks.number);
  return rows.map(({ number }) => number);
}
