import type { Receipt } from "../../protocol/receipt.ts";
import { api, hasStatus } from "../api.ts";
import { announceChatsChanged } from "../tab-chats.ts";
import { describeEnding } from "./endings.ts";
import { advanceFollowUps, refresh } from "./runs.ts";
import { chatApi, giveBack, lastTurn, report, type Session, takeFollowUps, update } from "./session.ts";

const PATIENCE_MS = 500;

/**
 * The SDK's own `stop()` drops the stream, so the server would see a mere disconnect and the marker would never come.
 * This names the run and keeps reading. If the request is stuck behind streams for want of a connection, the stream is
 * dropped after all, and the Stop that follows still makes the ending the user's.
 */
async function requestStop(session: Session): Promise<void> {
  const { reading, compaction } = session;
  const runId = compaction ? undefined : lastTurn(session)?.runId;
  const post = () => api<Receipt>(chatApi(session, "/stop"), { body: { runId } });
  const drop = () => (session.reading === reading ? reading?.turn.chat.stop() : undefined);

  compaction?.abort();
  // Dropping a request that has not been taken yet would leave Stop with no run to find.
  setTimeout(() => reading?.accepted.then(drop), PATIENCE_MS);
  try {
    const receipt = await post().catch(async (error: unknown) => {
      if (hasStatus(error, 404) && (await reading?.accepted)) return post();
      throw error;
    });
    if (!compaction) update(session, { announcement: describeEnding(receipt)?.spoken });
  } catch (error) {
    await drop();
    throw error;
  }
}

async function stopAndCatchUp(session: Session): Promise<boolean> {
  const compacting = Boolean(session.compaction);
  const found = await requestStop(session).then(
    () => true,
    (error: unknown) => {
      if (!hasStatus(error, 404) && !compacting) report(session, error);
      return false;
    },
  );
  await session.reading?.ended;
  if (found) await refresh(session);
  return found;
}

export async function stop(session: Session): Promise<void> {
  if (session.state.get().status === "idle") return;
  session.stopping ??= stopAndCatchUp(session).finally(() => {
    session.stopping = undefined;
    update(session, { stopping: false });
    advanceFollowUps(session);
    announceChatsChanged();
  });
  giveBack(session, takeFollowUps(session));
  update(session, { stopping: true, problem: undefined });
  await session.stopping;
}
