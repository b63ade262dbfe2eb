// The parts of Undo that the answer and its review both have.
import { Globe, Redo2, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { gistOf } from "@/components/chat/call-values.tsx";
import { Button } from "@/components/ui/button.tsx";
import { cx } from "@/components/ui/cx.ts";
import { Spinner } from "@/components/ui/states.tsx";
import { api } from "@/lib/client/api.ts";
import { chatApi } from "@/lib/client/chat/session.ts";
import { useAction } from "@/lib/client/use-action.ts";
import { useStore } from "@/lib/client/use-store.ts";
import type { ChatMessage } from "@/lib/protocol/messages.ts";
import { usePanel } from "./panel-context.ts";
import { callsIn } from "./use-answer.ts";

type Undo = { isUndone: boolean; isPossible: boolean; busy: boolean; error?: string; toggle(): void };

export function useUndo(runId: string): Undo {
  const { session, branch } = usePanel();
  const isIdle = useStore(session.state, ({ status }) => status === "idle");
  const { busy, error, run } = useAction();
  const isUndone = branch.value?.undone.includes(runId) ?? false;
  function toggle(): void {
    if (!busy)
      void run(() => api(chatApi(session, "/undo"), { body: { runId, redo: isUndone } }).finally(branch.reload));
  }
  return { isUndone, isPossible: isIdle, busy, error, toggle };
}

/** It stays enabled while it works, since a disabled button would drop the focus. */
export function UndoButton({ undo, what }: { undo: Undo; what?: string }): ReactNode {
  const { isUndone, isPossible, busy, toggle } = undo;
  const Icon = isUndone ? Redo2 : Undo2;
  return (
    <Button size="sm" disabled={!isPossible} aria-busy={busy} onClick={toggle}>
      {busy ? <Spinner /> : <Icon />}
      {isUndone ? "Redo" : "Undo"}
      {what}
    </Button>
  );
}

type KeptProps = { answer: ChatMessage; isUndone: boolean; className?: string };

/** The calls that reached outside the chat, one row for each tool. */
export function KeptCalls({ answer, isUndone, className }: KeptProps): ReactNode {
  const kept = answer.metadata?.kept ?? [];
  if (kept.length === 0) return null;
  const inputs = new Map(callsIn(answer).map(({ toolCallId, input }) => [toolCallId, input]));
  return (
    <div className={cx("flex gap-2.5 bg-warn-soft px-3 py-2 text-[0.8125rem]/5.5", className)}>
      <Globe className="mt-0.75 text-warn" />
      <div className="min-w-0">
        <p>{isUndone ? "Still stands, since it happened" : "Undo cannot take back what happened"} outside this chat:</p>
        <ul>
          {[...new Set(kept.map(({ tool }) => tool))].map((tool) => {
            const calls = kept.filter((call) => call.tool === tool);
            return (
              <li key={tool} className="flex items-baseline gap-2">
                <span className="wrap-anywhere font-mono text-xs">
                  {tool}
                  {calls.length > 1 && ` ×${calls.length}`}
                </span>
                <span className="min-w-0 flex-1 truncate text-muted">
                  {calls.flatMap(({ id }) => gistOf(inputs.get(id)) || []).join(" · ")}
                </span>
              </li>
            );
          })}
        </ul>
      </div>
    </div>
  );
}
