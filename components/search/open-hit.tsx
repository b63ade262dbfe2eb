import { X } from "lucide-react";
import { type ReactNode, type RefObject, useEffect, useState } from "react";
import { Button, IconButton } from "@/components/ui/button.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { report, type Session } from "@/lib/client/chat/session.ts";
import { reveal, selectBranch } from "@/lib/client/chat/transcript.ts";
import { showMatch } from "@/lib/client/search/show-match.ts";
import type { Hit } from "@/lib/client/search/wanted-hit.ts";
import { useAction } from "@/lib/client/use-action.ts";
import { useStore } from "@/lib/client/use-store.ts";

/** `release` stops the transcript from following its end. */
export type TranscriptParts = { session: Session; scroller: RefObject<HTMLElement | null>; release(): void };

/** The last runs of the branch that was selected, and of the one that the hit is on. */
type BranchChange = { from: string; to?: string };

export default function OpenHit(props: TranscriptParts & { hit: Hit; onClose(): void }): ReactNode {
  const { session, scroller, release, hit, onClose } = props;
  const [loaded, setLoaded] = useState<Hit>();
  const [change, setChange] = useState<BranchChange>();
  const lastRunId = useStore(session.state, ({ turns }) => turns.at(-1)?.runId);
  const { busy, error, run } = useAction();

  useEffect(() => {
    reveal(session, hit.runId).then(
      (from) => {
        if (from) setChange({ from, to: session.state.get().turns.at(-1)?.runId });
        setLoaded(hit);
      },
      (failure) => report(session, failure),
    );
  }, [session, hit]);

  useEffect(() => {
    const turn = loaded && scroller.current?.querySelector<HTMLElement>(`[data-run="${CSS.escape(loaded.runId)}"]`);
    if (!turn) return;
    release();
    return showMatch(turn, loaded);
  }, [loaded, scroller, release]);

  // Whoever writes on this branch, or picks another, has chosen.
  if (!change || change.to !== lastRunId) return null;
  const actions = (
    <div className="ml-auto flex items-center gap-1 text-ink">
      <Button size="sm" busy={busy} onClick={() => run(() => selectBranch(session, change.from).then(onClose))}>
        Back to where I was
      </Button>
      <IconButton label="Stay on this branch" size="sm" onClick={() => setChange(undefined)}>
        <X />
      </IconButton>
    </div>
  );
  return (
    <Notice action={actions} className="z-1 mx-auto w-[calc(100%-1rem)] max-w-186">
      The match is on another branch of this chat, so the chat has switched to it. {error}
    </Notice>
  );
}
