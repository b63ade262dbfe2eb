import { type Cursor, chunksSince } from "../../log/chunks.ts";
import { toAnswer } from "../../log/transcript.ts";
import type { ChatChunk } from "../../protocol/messages.ts";
import type { RunStream } from "../agent.ts";
import type { Feed } from "./feed.ts";

export function streamOf(feed: Feed, cursor: Cursor): RunStream {
  const noticesSent = new WeakSet<ChatChunk>();
  let isOver = false;
  let wake: (() => void) | undefined;
  const unsubscribe = feed.subscribe(() => wake?.());

  function close(): void {
    isOver = true;
    unsubscribe();
    wake?.();
  }

  function news(): ChatChunk[] {
    const chunks = chunksSince(feed.run, cursor);
    if (cursor.isClosed || (feed.isDetached && chunks.length === 0)) {
      close();
      return chunks;
    }
    // Any other chunk ends an activity for the reader, so one that still holds is said again.
    const saysMore = chunks.length > 0;
    for (const notice of feed.notices.values()) {
      if (noticesSent.has(notice) && !(saysMore && notice.type === "data-activity")) continue;
      noticesSent.add(notice);
      chunks.push(notice);
    }
    return chunks;
  }

  return {
    runId: feed.run.id,
    async next() {
      while (!isOver) {
        const chunks = news();
        if (chunks.length > 0) return chunks;
        if (isOver) break;
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
      return undefined;
    },
    message: () => toAnswer(feed.run),
    close,
  };
}
