import { readUIMessageStream } from "ai";
import { type ReactNode, useEffect, useState } from "react";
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

/** `chunks` grows in place, and the turn's store says when. */
function Live({ turn, call, showAnswer, chunks }: Props & { chunks: ChatChunk[] }): ReactNode {
  const [answer, setAnswer] = useState<ChatMessage>();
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
        if (isShown) setAnswer(message);
    }
    feed();
    void show();
    const unsubscribe = turn.live.subscribe(feed);
    return () => {
      isShown = false;
      unsubscribe();
      writer.close().catch(() => {});
    };
  }, [turn, chunks]);
  return answer && showAnswer(withReceipt(answer, call));
}

function Stored({ session, turn, call, showAnswer }: Props): ReactNode {
  const remote = useRemote<{ messages: ChatMessage[] }>(`/api/chat/${session.id}/runs/${turn.runId}/calls/${call.id}`);
  return (
    <Loaded remote={remote}>{({ messages: [, answer] }) => answer && showAnswer(withReceipt(answer, call))}</Loaded>
  );
}

/** From the run's stream while the sub-agent works, and else as it is stored. */
export function SubAgentTranscript(props: Props): ReactNode {
  const { turn, call } = props;
  const chunks = useStore(turn.live, (live) => live.subAgents[call.id]);
  const status = call.child?.status;
  return chunks && status === "running" ? <Live {...props} chunks={chunks} /> : <Stored key={status} {...props} />;
}
