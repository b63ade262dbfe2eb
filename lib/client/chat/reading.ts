import type { ChatChunk } from "../../protocol/messages.ts";
import { announceChatsChanged } from "../tab-chats.ts";
import { releaseConnection } from "./connections.ts";
import { deferred } from "./deferred.ts";
import { describeEnding } from "./endings.ts";
import { type Reading, type Session, update } from "./session.ts";
import type { Exchange } from "./transport.ts";
import { forgetLive, noteLive, receiptOf } from "./turn.ts";

/** Reads one stream into its turn, to the end. `open` makes the request. Says whether the server took it. */
export async function read(
  session: Session,
  { turn, watching, byHand }: Pick<Reading, "turn" | "watching" | "byHand">,
  open: (exchange: Exchange) => Promise<void>,
  replacing?: Exchange["replacing"],
): Promise<boolean> {
  const [accepted, accept] = deferred<boolean>();
  const [ended, end] = deferred();
  const reading = { turn, watching, byHand, accepted, ended };

  function onChunk(chunk: ChatChunk): void {
    if (chunk.type === "start") {
      // The run that was to be watched has ended, and this is its successor.
      if (chunk.messageId !== undefined && chunk.messageId !== turn.runId) return void turn.chat.stop();
      // A watcher is told everything again.
      if (watching) forgetLive(turn);
      accept(true);
      announceChatsChanged();
    }
    noteLive(turn, chunk);
  }

  const exchange = { replacing, onChunk };
  session.version++;
  session.reading = reading;
  update(session, { announcement: undefined, ...(!watching && { problem: undefined }) });
  try {
    await open(exchange);
  } finally {
    accept(false);
    releaseConnection(exchange);
  }

  const receipt = receiptOf(turn);
  const announcement = (await accepted) && receipt ? describeEnding(receipt)?.spoken : undefined;
  if (session.reading === reading) session.reading = undefined;
  session.version++;
  update(session, { announcement });
  announceChatsChanged();
  end();
  return accepted;
}
