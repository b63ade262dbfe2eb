import type { ChatChunk } from "../../protocol/messages.ts";
import { announceChatsChanged } from "../tab-chats.ts";
import { releaseConnection } from "./connections.ts";
import { describeEnding } from "./endings.ts";
import { type Session, update } from "./session.ts";
import type { Exchange } from "./transport.ts";
import { forgetLive, noteLive, receiptOf, type Turn } from "./turn.ts";

function deferred<T>(): [Promise<T>, (value: T) => void] {
  let settle: (value: T) => void = () => {};
  const promise = new Promise<T>((resolve) => {
    settle = resolve;
  });
  return [promise, settle];
}

/** Reads one stream into its turn, to the end. `open` makes the request. Says whether the server took it. */
export async function read(
  session: Session,
  turn: Turn,
  send: Exchange["send"],
  open: (exchange: Exchange) => Promise<void>,
): Promise<boolean> {
  const [accepted, accept] = deferred<boolean>();
  const [ended, end] = deferred<void>();
  const reading = { turn, watching: !send, accepted, ended };

  function onChunk(chunk: ChatChunk): void {
    if (chunk.type === "start") {
      // The run that was to be watched has ended, and this is its successor.
      if (chunk.messageId !== undefined && chunk.messageId !== turn.runId) return void turn.chat.stop();
      // A watcher is told everything again.
      if (!send) forgetLive(turn);
      accept(true);
      announceChatsChanged();
    }
    noteLive(turn, chunk);
  }

  const exchange = { send, onChunk };
  session.version++;
  session.reading = reading;
  update(session, { announcement: undefined, ...(send && { problem: undefined }) });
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
