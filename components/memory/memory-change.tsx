import Link from "next/link";
import { type ReactNode, useEffect, useEffectEvent } from "react";
import { EveryCharacter } from "@/components/chat/call-values.tsx";
import { type CallBodyProps, textIn } from "@/components/chat/call-views/call-view.ts";
import { UndoButton, useUndo } from "@/components/files/undo.tsx";
import { useAnswer } from "@/components/files/use-answer.ts";
import { buttonClass } from "@/components/ui/button.tsx";
import { cx } from "@/components/ui/cx.ts";
import { Notice } from "@/components/ui/states.tsx";
import type { KeptMemory } from "@/lib/protocol/memory.ts";
import type { ChatMessage } from "@/lib/protocol/messages.ts";
import { useMemory } from "./use-memories.ts";

/** Undo takes back a whole answer, so its button says if that is more than this card. */
function changesIn(answer: ChatMessage | undefined): number {
  const { calls = [], changes = [] } = answer?.metadata ?? {};
  const toMemory = calls.filter(({ tool, outcome }) => outcome === "done" && ["remember", "forget"].includes(tool));
  return toMemory.length + changes.length;
}

function standingOf(memory: KeptMemory | null | undefined, remembers: boolean, isUndone: boolean): string {
  if (memory === undefined) return "";
  if (memory === null) return "Deleted from memory";
  if (memory.forgotten !== remembers) return remembers && memory.editedAt ? "Changed since" : "";
  if (remembers) return isUndone ? "Undone: not in memory" : "Forgotten since";
  return isUndone ? "Undone: in memory again" : "In memory again";
}

/** What a call of `remember` or `forget` did, as it stands now. */
export default function MemoryChange({ turn, part, input }: CallBodyProps): ReactNode {
  const remembers = part.toolName === "remember";
  const result = (part.output ?? {}) as { id?: unknown; wasKnown?: unknown };
  const remote = useMemory(textIn(remembers ? result.id : input.id));
  const undo = useUndo(turn.runId);
  const changes = changesIn(useAnswer(turn));
  const reload = useEffectEvent(remote.reload);
  // An Undo here or on another card changes the memory.
  useEffect(() => void reload(), [undo.isUndone]);
  const memory = remote.value;
  const text = memory?.text ?? textIn(input.text);
  const isGone = memory === null || (memory?.forgotten ?? !remembers);
  const standing = standingOf(memory, remembers, undo.isUndone) || (result.wasKnown ? "It was known already" : "");

  return (
    <div className="space-y-2 p-1.5 pl-3">
      <div className="flex flex-wrap items-center justify-end gap-1">
        <div className="min-w-0 grow basis-56 py-1">
          <p dir="auto" className={cx("wrap-anywhere", isGone && "text-muted line-through")}>
            <EveryCharacter text={text} />
          </p>
          <p role="status" className="text-[0.8125rem] text-muted">
            {remote.error ?? standing}
          </p>
        </div>
        <Link href="/settings/memory" prefetch={false} className={buttonClass({ variant: "ghost", size: "sm" })}>
          All memories
        </Link>
        {memory && !result.wasKnown && (
          <UndoButton
            undo={undo}
            what={changes > 1 ? ` ${changes === 2 ? "both" : `all ${changes}`} changes` : undefined}
          />
        )}
      </div>
      {undo.error && <Notice tone="error">{undo.error}</Notice>}
    </div>
  );
}
