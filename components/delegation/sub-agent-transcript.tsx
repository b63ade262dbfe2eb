import { readUIMessageStream } from "ai";
import { type ReactNode, useEffect, useReducer } from "react";
import { Loaded } from "@/components/ui/loaded.tsx";
import { pace } from "@/lib/client/chat/pace.ts";
import type { Session } from "@/lib/client/chat/session.ts";
import type { Turn } from "@/lib/client/chat/turn.ts";
import { useRemote } from "@/lib/client/use-remote.ts";
import { useStore } from "@/lib/client/use-store.ts";
import type { ChatChunk, ChatMessage } from "@/lib/protocol/messages.ts";
import type { ReceiptCall } from "@/lib/protocol/receipt.ts";

type Props = { session: Session; turn: Turn; call: ReceiptCall; showAnswer(answer: ChatMessage): ReactNode };

/** Its hooks are answered on the sub-agent's card, so its own calls do not ask a second time. */
function withReceipt(answer: ChatMessage, { child }: ReceiptCall): ChatMessage {
  return { ...answer, metadata: child && { ...child, calls: child.calls.map(({ hook: _, ...call }) => call) } };
}

type Source = { onAnswer(answer: ChatMessage): void };

/** `chunks` grows in place, and the turn's store says when. */
function Live({ turn, chunks, onAnswer }: Source & { turn: Turn; chunks: ChatChunk[] }): null {
  useEffect(() => {
    const { readable, writable } = pace();
    const writer = writable.getWriter();
    let sent = 0;
    let isShown = true;
    function feed(): void {
      for (const chunk of chunks.slice(sent)) writer.write(chunk).catch(() => {});
      sent = chunks.length;
    }
    async function show(): Promise<void> {
      for await (const message of readUIMessageStream<ChatMessage>({ stream: readable }))
        if (isShown) onAnswer(message);
    }
    feed();
    void show();
    const unsubscribe = turn.live.subscribe(feed);
    return () => {
      isShown = false;
      unsubscribe();
      writer.close().catch(() => {});
    };
  }, [turn, chunks, onAnswer]);
  return null;
}

function Stored({ path, isAwaited, onAnswer }: Source & { path: string; isAwaited: boolean }): ReactNode {
  const remote = useRemote<{ messages: ChatMessage[] }>(path);
  const answer = remote.value?.messages[1];
  useEffect(() => answer && onAnswer(answer), [answer, onAnswer]);
  return (isAwaited || remote.error) && <Loaded remote={remote}>{() => null}</Loaded>;
}

/** A stream is read again from its start, and a stored answer may be an earlier reply's. */
const furthest = (shown: ChatMessage | undefined, next: ChatMessage): ChatMessage =>
  shown && shown.parts.length > next.parts.length ? shown : next;

/**
 * From the run's stream while the sub-agent works, and else as it is stored. Both feed one view, so that what the reader
 * has unfolded in it stays when the sub-agent blocks, goes on or ends.
 */
export function SubAgentTranscript({ session, turn, call, showAnswer }: Props): ReactNode {
  const [answer, onAnswer] = useReducer(furthest, undefined);
  const chunks = useStore(turn.live, (live) => live.subAgents[call.id]);
  const shared = session.shared?.subAgents[call.id];
  if (shared) return showAnswer(shared);
  const status = call.child?.status;
  const path = `/api/chat/${session.id}/runs/${turn.runId}/calls/${call.id}`;
  return (
    <>
      {answer && showAnswer(withReceipt(answer, call))}
      {chunks && status === "running" ? (
        <Live turn={turn} chunks={chunks} onAnswer={onAnswer} />
      ) : (
        <Stored key={status} path={path} isAwaited={!answer} onAnswer={onAnswer} />
      )}
    </>
  );
}
