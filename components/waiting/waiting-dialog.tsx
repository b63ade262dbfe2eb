import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { Dialog } from "@/components/ui/dialog.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { EmptyState } from "@/components/ui/states.tsx";
import { activeRuns } from "@/lib/client/active-runs.ts";
import { answerUnwatched } from "@/lib/client/answer-unwatched.ts";
import { hasStatus } from "@/lib/client/api.ts";
import { toastError } from "@/lib/client/toast.ts";
import { useRemote } from "@/lib/client/use-remote.ts";
import { useStore } from "@/lib/client/use-store.ts";
import type { Answer } from "@/lib/protocol/receipt.ts";
import type { Waiting, WaitingCall } from "@/lib/protocol/waiting.ts";
import { keyOf, WaitingItem } from "./waiting-item.tsx";

function verdictOf(answer: Answer): string {
  if ("approved" in answer) return answer.approved ? "Approved" : "Denied";
  return "output" in answer ? "Answered" : "Declined";
}

export default function WaitingDialog({ onClose }: { onClose(): void }): ReactNode {
  const remote = useRemote<Waiting>("/api/waiting");
  const [said, setSaid] = useState<string>();
  const status = useRef<HTMLParagraphElement>(null);
  // A dialog starts on its first field, and there Enter would deny a call that has not been read.
  useLayoutEffect(() => status.current?.focus(), []);

  const reload = useEffectEvent(remote.reload);
  const versions = useStore(activeRuns, (runs) => runs.flatMap((run) => (run.waiting ? run.version : [])).join());
  const known = useRef(versions);
  useEffect(() => {
    if (known.current !== versions) void reload();
    known.current = versions;
  }, [versions]);

  async function answer(call: WaitingCall, given: Answer): Promise<void> {
    try {
      await answerUnwatched(call, given);
      setSaid(`${verdictOf(given)}. “${call.title || "Untitled chat"}” goes on without being open.`);
      // The button that has the focus is about to go.
      status.current?.focus({ preventScroll: true });
    } catch (error) {
      if (!hasStatus(error, 404) && !hasStatus(error, 409)) throw error;
      toastError("That no longer waits for you. It was answered elsewhere, or its answer has ended.");
    }
    await remote.reload();
  }

  return (
    <Dialog title="Waiting for you" wide onClose={onClose}>
      <p ref={status} role="status" tabIndex={-1} className="wrap-anywhere -mt-3 text-muted text-sm outline-none">
        {said ?? "Approvals and questions from all your chats."}
      </p>
      <Loaded remote={remote}>
        {({ waiting }) =>
          waiting.length === 0 ? (
            <EmptyState title="Nothing waits for you" />
          ) : (
            <ul className="space-y-3">
              {waiting.map((call) => (
                <WaitingItem
                  key={keyOf(call)}
                  call={call}
                  onAnswer={(given) => answer(call, given)}
                  onLeave={onClose}
                />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Dialog>
  );
}
