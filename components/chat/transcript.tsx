import { ArrowDown } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef } from "react";
import { SearchHit } from "@/components/search/search-hit.tsx";
import { IconButton } from "@/components/ui/button.tsx";
import { cx } from "@/components/ui/cx.ts";
import { Loading } from "@/components/ui/states.tsx";
import type { Session } from "@/lib/client/chat/session.ts";
import { useStore } from "@/lib/client/use-store.ts";
import { DeletedChat } from "./deleted-chat.tsx";
import { LinkedCall } from "./linked-call.tsx";
import { OlderTurns } from "./older-turns.tsx";
import { TurnView } from "./turn-view.tsx";
import { useFollow } from "./use-follow.ts";
import { Welcome } from "./welcome.tsx";

export function Transcript({ session }: { session: Session }): ReactNode {
  const { turns, loaded, deleted, hasMore, branches, status, stopping, outOfTouch, problem } = useStore(session.state);
  const scroller = useRef<HTMLDivElement>(null);
  const { following, toEnd, release } = useFollow(scroller);

  const sent = session.reading?.byHand ? session.reading.turn : undefined;
  useLayoutEffect(() => sent && toEnd(), [sent, toEnd]);

  const busy = stopping || status === "running" || status === "compacting";
  return (
    <div className="relative flex min-h-0 grow flex-col">
      <SearchHit session={session} scroller={scroller} release={release} />
      <LinkedCall session={session} scroller={scroller} release={release} />
      <div
        ref={scroller}
        className={cx(
          "relative h-0 grow overflow-y-auto overflow-x-hidden [scrollbar-gutter:stable_both-edges]",
          following && "[overflow-anchor:none]",
        )}
      >
        <div className="mx-auto flex min-h-full max-w-3xl flex-col px-4 pt-3 pb-6 md:px-6">
          {hasMore && <OlderTurns session={session} scroller={scroller} watch={!following} />}
          <div role="log" aria-label="Transcript" aria-live="off" className="space-y-6">
            {turns.map((turn, at) => {
              const last = at === turns.length - 1;
              return (
                <TurnView
                  key={turn.runId}
                  session={session}
                  turn={turn}
                  siblings={branches[turn.runId]}
                  busy={busy}
                  last={last}
                  stopping={last && stopping}
                />
              );
            })}
          </div>
          {loaded &&
            turns.length === 0 &&
            (deleted ? <DeletedChat session={session} /> : <Welcome session={session} />)}
          {!loaded && !outOfTouch && !problem && (
            <div className="my-auto animate-late">
              <Loading />
            </div>
          )}
        </div>
      </div>
      <div className="pointer-events-none absolute inset-x-3 top-0 h-2.5 bg-linear-to-b from-paper" />
      <div className="pointer-events-none absolute inset-x-3 bottom-0 h-5 bg-linear-to-t from-paper" />
      {!following && (
        <IconButton
          label="Go to the end"
          variant="secondary"
          onClick={toEnd}
          className="absolute bottom-3 left-1/2 -translate-x-1/2 rounded-full! shadow-card"
        >
          <ArrowDown />
        </IconButton>
      )}
    </div>
  );
}
