import { useEffect } from "react";
import type { TranscriptParts } from "@/components/search/open-hit.tsx";
import { report, type Session } from "@/lib/client/chat/session.ts";
import { loadBackUntil, loadEnd } from "@/lib/client/chat/transcript.ts";
import { receiptOf } from "@/lib/client/chat/turn.ts";
import { toast } from "@/lib/client/toast.ts";
import type { ReceiptCall } from "@/lib/protocol/receipt.ts";

/** The ids of the sub-agents that hold this call, outermost first, and its own. None if it is not among these. */
function pathTo(callId: string, calls: ReceiptCall[] = []): string[] {
  for (const { id, child } of calls) {
    if (id === callId) return [id];
    const below = pathTo(callId, child?.calls);
    if (below.length > 0) return [id, ...below];
  }
  return [];
}

async function findCall(session: Session, callId: string): Promise<string[]> {
  const path = (): string[] =>
    pathTo(
      callId,
      session.state.get().turns.flatMap((turn) => receiptOf(turn)?.calls ?? []),
    );
  await loadEnd(session);
  await loadBackUntil(session, () => path().length > 0);
  return path();
}

/** A sub-agent's transcript and pictures arrive later, so the card is held in view until the reader does something. */
function holdInView(scroller: HTMLElement, path: string[], release: () => void, signal: AbortSignal): void {
  function show(): void {
    const cards = path.flatMap((id) => scroller.querySelector(`[data-call="${CSS.escape(id)}"]`) ?? []);
    for (const card of cards) card.querySelector("details")?.setAttribute("open", "");
    // A sub-agent's hook is answered at the foot of the outermost card.
    const [outermost, own] = [cards[0], cards.at(-1)];
    const prompt = outermost?.querySelector(":scope > [data-prompt]");
    (prompt ?? own)?.scrollIntoView({ block: "center" });
    if (scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop > 1) release();
  }
  const [redrawn, moved] = [new MutationObserver(show), new ResizeObserver(show)];
  redrawn.observe(scroller, { childList: true, subtree: true });
  moved.observe(scroller.firstElementChild ?? scroller);
  function letGo(): void {
    redrawn.disconnect();
    moved.disconnect();
  }
  for (const type of ["wheel", "pointerdown", "keydown"])
    addEventListener(type, letGo, { capture: true, passive: true, signal });
  signal.addEventListener("abort", letGo);
}

export default function ShowCall({ session, scroller, release, callId }: TranscriptParts & { callId: string }): null {
  useEffect(() => {
    const showing = new AbortController();
    findCall(session, callId).then(
      (path) => {
        if (showing.signal.aborted || !scroller.current) return;
        if (path.length === 0) return toast("The link names a call that this chat does not show.");
        holdInView(scroller.current, path, release, showing.signal);
      },
      (failure) => report(session, failure),
    );
    return () => showing.abort();
  }, [session, scroller, release, callId]);
  return null;
}
