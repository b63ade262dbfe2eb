// A database notices a full disk only when a file must grow, which may be in the middle of an answer. These look first.
import { type StatsFs, statfsSync } from "node:fs";
import { statfs } from "node:fs/promises";
import type { Driver } from "./driver.ts";
import { isDiskFull } from "./errors.ts";

/** More than one file of Postgres's log, so that running answers can still end, and chats can still be deleted. */
const RESERVE_BYTES = 24 * 2 ** 20;

/** What is stored is written twice: to the log, and to its table. Some network file systems report no size at all. */
const fits = ({ bavail, bsize, blocks }: StatsFs, bytes: number): boolean =>
  blocks === 0 || bavail * bsize >= RESERVE_BYTES + 2 * bytes;

export const folderHasRoom = async (folder: string, bytes: number): Promise<boolean> =>
  fits(await statfs(folder), bytes);

/** Only for the database's own thread, since a disk may hang. If it does not say, the write itself will find out. */
export function folderHasRoomSync(folder: string, bytes: number): boolean {
  try {
    return fits(statfsSync(folder), bytes);
  } catch {
    return true;
  }
}

/** These rows do not fit in the memory that they are given, so the server writes them to a temporary file. */
const WRITE_A_FILE = "select count(*) from generate_series(1, 1000 * length(set_config('work_mem', $1, true)))";
const BELIEVED_MS = 1000;

/** A server does not tell how much room it has. Any other failure is left for the caller's own query to meet. */
export function serverRoomProbe(prepared: Driver["prepared"]): () => Promise<boolean> {
  let last: { at: number; hasRoom: Promise<boolean> } | undefined;
  return () => {
    if (!last || performance.now() - last.at > BELIEVED_MS) {
      const hasRoom = prepared(WRITE_A_FILE, ["64kB"]).then(Boolean, (error: unknown) => !isDiskFull(error));
      last = { at: performance.now(), hasRoom };
    }
    return last.hasRoom;
  };
}
