// The second half of indexing: a block's terms are worked out anew from its passages.
import { and, between, eq, notInArray, sql } from "drizzle-orm";
import type { Orm } from "../../db/database.ts";
import { projectBlocks, projectPassages, projectTerms } from "../../db/schema/project-index.ts";
import { batchesOf } from "./batches.ts";
import type { BlockIndex, NumberedPassage } from "./index-block.worker.ts";
import type { Lease } from "./lease.ts";
import { BLOCK_PASSAGES } from "./postings.ts";

const READ_AT_ONCE = BLOCK_PASSAGES / 8;

async function passagesIn(orm: Orm, projectId: string, block: number, used: number): Promise<NumberedPassage[]> {
  const { number, text } = projectPassages;
  const passages: NumberedPassage[] = [];
  for (let from = block * BLOCK_PASSAGES; from < block * BLOCK_PASSAGES + used; from += READ_AT_ONCE) {
    const wanted = and(eq(projectPassages.projectId, projectId), between(number, from, from + READ_AT_ONCE - 1));
    passages.push(...(await orm.select({ number, text }).from(projectPassages).where(wanted).orderBy(number)));
  }
  return passages;
}

/** A number always means the same passage, so a search that meets old and new buckets together finds nothing wrong. */
export async function buildBlock(orm: Orm, lease: Lease, block: number): Promise<void> {
  const { projectId } = lease;
  const isBlock = and(eq(projectBlocks.projectId, projectId), eq(projectBlocks.number, block));
  const [before] = await orm.select().from(projectBlocks).where(isBlock);
  if (!before) return;
  const passages = await passagesIn(orm, projectId, block, before.used);
  const { words, buckets } = await lease.inWorker<BlockIndex>("index-block", passages);
  for (const batch of batchesOf(buckets, ({ json }) => json.length)) {
    const rows = `[${batch.map(({ json }) => json).join()}]`;
    await lease.write((tx) =>
      tx.execute(sql`
        insert into project_terms (project_id, block, bucket, counts, postings)
        select ${projectId}, ${block}::int, bucket, counts, postings
        from jsonb_to_recordset(${rows}::text::jsonb) given(bucket int, counts jsonb, postings jsonb)
        on conflict (project_id, bucket, block) do update set counts = excluded.counts, postings = excluded.postings
        where project_terms.postings <> excluded.postings`),
    );
  }
  await lease.write(async (tx) => {
    const filled = buckets.map(({ bucket }) => bucket);
    const inBlock = and(eq(projectTerms.projectId, projectId), eq(projectTerms.block, block));
    await tx.delete(projectTerms).where(and(inBlock, notInArray(projectTerms.bucket, filled)));
    await tx
      .update(projectBlocks)
      .set({ built: before.version, usedWhenBuilt: before.used, passages: passages.length, words })
      .where(isBlock);
  });
}
