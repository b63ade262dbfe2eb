import type { Database } from "../../db/database.ts";
import { isRefusal } from "../../protocol/errors.ts";
import { staleBlocks } from "./blocks.ts";
import { buildBlock } from "./build-block.ts";
import { cutFiles, waitingFiles } from "./cut-files.ts";
import { LeaseLost, leaseProject } from "./lease.ts";

/**
 * Does one piece of the indexing that is waiting, and says whether there was any. After a failure the lease is left
 * to run out, so that other projects have their turn meanwhile.
 */
export async function indexSome(database: Database, signal: AbortSignal): Promise<boolean> {
  const { orm } = database;
  const lease = await leaseProject(database, signal);
  if (!lease) return false;
  try {
    const [block, ...laterBlocks] = await staleBlocks(orm, lease.projectId);
    // The last stale block waits for the files that are still to join it, so that it is not built once for each.
    const waiting = laterBlocks.length > 0 ? [] : await waitingFiles(orm, lease.projectId);
    if (waiting.length > 0) await cutFiles(orm, lease, waiting);
    else if (block !== undefined) await buildBlock(orm, lease, block);
  } catch (error) {
    const wasFileRemoved = isRefusal(error, "not-found");
    if (!(error instanceof LeaseLost || wasFileRemoved || signal.aborted)) throw error;
  }
  await lease.release();
  return true;
}
