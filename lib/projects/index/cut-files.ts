// The first half of indexing: files become numbered passages. Each step can be repeated, so a crash loses none.
import { and, eq, inArray, sql } from "drizzle-orm";
import type { Orm } from "../../db/database.ts";
import { files } from "../../db/schema/files.ts";
import { projectCuts } from "../../db/schema/project-index.ts";
import { type FileRow, findFiles, textOf } from "../../files/file-rows.ts";
import { OverLimit } from "../../workers/pool.ts";
import { batchesOf } from "./batches.ts";
import { blocksOf, markStale, takeNumbers } from "./blocks.ts";
import type { Lease } from "./lease.ts";
import type { FileText, Passage } from "./passages.ts";

/** Small files are cut together, since each step costs a few statements however little it holds. */
const FILES_AT_ONCE = 100;
const BYTES_AT_ONCE = 1_000_000;

const NO_TEXT = "No text was found in it. If it is a scan, the model can still look at its pages.";
const TOO_LARGE = "It is too large to be indexed. The model can still read it in parts.";

/** The files that are to be cut next. */
export async function waitingFiles(orm: Orm, projectId: string): Promise<FileRow[]> {
  const waiting = orm
    .select({ id: projectCuts.fileId })
    .from(projectCuts)
    .where(and(eq(projectCuts.projectId, projectId), sql`not done`))
    .limit(FILES_AT_ONCE);
  const [first = []] = batchesOf(await findFiles(orm, inArray(files.id, waiting)), ({ size }) => size, BYTES_AT_ONCE);
  return first;
}

type Cut = { fileId: string; first: number; count: number };

/** A file that an earlier try has numbered keeps its numbers, and one that has been removed gets none. */
async function numberPassages(tx: Orm, projectId: string, byFile: Map<string, Passage[]>): Promise<Cut[]> {
  const held = await tx
    .select()
    .from(projectCuts)
    .where(inArray(projectCuts.fileId, [...byFile.keys()]));
  const counted = held.map(({ fileId, first }) => ({ fileId, first, count: byFile.get(fileId)?.length ?? 0 }));
  const needed = counted.reduce((sum, { first, count }) => sum + (first === null ? count : 0), 0);
  let next = await takeNumbers(tx, projectId, needed);
  const cuts = counted.map(({ fileId, first, count }): Cut => {
    if (first !== null) return { fileId, first, count };
    next += count;
    return { fileId, first: next - count, count };
  });
  await tx.execute(sql`
    update project_cuts set first = cut.first, count = cut.count
    from json_to_recordset(${JSON.stringify(cuts)}::text::json) cut("fileId" text, first int, count int)
    where file_id = cut."fileId"`);
  return cuts;
}

async function storePassages(lease: Lease, byFile: Map<string, Passage[]>): Promise<Cut[]> {
  const { projectId } = lease;
  const cuts = await lease.write((tx) => numberPassages(tx, projectId, byFile));
  const rows = cuts.flatMap(({ fileId, first }) =>
    (byFile.get(fileId) ?? []).map((passage, index) => ({ fileId, number: first + index, ...passage })),
  );
  // A row takes time even if its text is short.
  for (const batch of batchesOf(rows, ({ text }) => text.length + 200)) {
    await lease.write((tx) =>
      tx.execute(sql`
        insert into project_passages (project_id, number, file_id, page, text)
        select ${projectId}, number, "fileId", page, text
        from json_to_recordset(${JSON.stringify(batch)}::text::json) passage("fileId" text, number int, page int, text text)
        where (select true from files where id = "fileId") on conflict do nothing`),
    );
  }
  return cuts;
}

async function markDone(tx: Orm, fileIds: string[], reason: string): Promise<void> {
  await tx
    .update(projectCuts)
    .set({ done: true, reason: sql`case when count > 0 then null else ${reason} end` })
    .where(inArray(projectCuts.fileId, fileIds));
}

export async function cutFiles(orm: Orm, lease: Lease, waiting: FileRow[]): Promise<void> {
  const ids = waiting.map(({ id }) => id);
  const texts: FileText[] = [];
  for (const file of waiting) texts.push({ kind: file.kind, text: await textOf(orm, file) });
  let passages: Passage[][];
  try {
    passages = await lease.inWorker<Passage[][]>("cut-passages", texts);
  } catch (error) {
    if (!(error instanceof OverLimit)) throw error;
    return lease.write((tx) => markDone(tx, ids, TOO_LARGE));
  }
  const cuts = await storePassages(lease, new Map(ids.map((id, index) => [id, passages[index] ?? []])));
  await lease.write(async (tx) => {
    await markDone(tx, ids, NO_TEXT);
    await markStale(tx, lease.projectId, [...new Set(cuts.flatMap(blocksOf))]);
  });
}
