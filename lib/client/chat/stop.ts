import { messageOf } from "../../protocol/errors.ts";
import { announceChatsChanged } from "../tab-chats.ts";
import { deferred } from "./deferred.ts";
import { describeEnding } from "./endings.ts";
import { deliverStop } from "./endpoint.ts";
import { giveBackFollowUps } from "./outbox.ts";
import { advanceFollowUps, refresh } from "./runs.ts";
import { lastTurn, report, type Session, update } from "./session.ts";
import { OUR_SERVER } from "./transport.ts";

async function stopAndCatchUp(session: Session, runId: string | undefined, onDelay: () => void): Promise<void> {
  const { reading, compaction } = session;
  compaction?.abort();
  try {
    const receipt = await deliverStop(OUR_SERVER, {
      chatId: session.id,
      runId,
      stream: reading && {
        accepted: reading.accepted,
        drop: () => session.reading === reading && reading.turn.chat.stop(),
      },
      onDelay(error) {
        update(session, { outOfTouch: messageOf(error) });
        onDelay();
      },
    });
    if (runId && receipt) update(session, { announcement: describeEnding(receipt)?.spoken });
  } catch (error) {
    if (runId) report(session, error);
  }
  await reading?.ended;
  await refresh(session);
}

/** Resolves when the run has its ending, or the Stop has to wait for the network. It is sent until it arrives. */
export function stopRun(session: Session, runId: string | undefined): Promise<void> {
  const [delayed, onDelay] = deferred();
  if (!session.stopping) {
    session.stopping = stopAndCatchUp(session, runId, onDelay).finally(() => {
      session.stopping = undefined;
      update(session, { stopping: false, stopOwed: undefined });
      advanceFollowUps(session);
      announceChatsChanged();
    });
    update(session, { stopping: true, stopOwed: runId, problem: undefined });
  }
  giveBackFollowUps(session);
  update(session, { sendWhenReady: false });
  return session.state.get().outOfTouch ? Promise.resolve() : Promise.race([session.stopping, delayed]);
}

/** The user's Stop, for whatever the chat is doing. */
export async function stop(session: Session): Promise<void> {
  if (session.state.get().status === "idle") return update(session, { sendWhenReady: false });
  await stopRun(session, session.compaction ? undefined : lastTurn(session)?.runId);
}
