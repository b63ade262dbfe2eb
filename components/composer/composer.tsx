import { ArrowUp, ListEnd } from "lucide-react";
import type { ReactNode } from "react";
import { markdown } from "@/components/markdown/prose.tsx";
import { Button, IconButton } from "@/components/ui/button.tsx";
import { StopMark } from "@/components/ui/marks.tsx";
import type { Session } from "@/lib/client/chat/session.ts";
import { stop } from "@/lib/client/chat/stop.ts";
import { submit } from "@/lib/client/chat/submit.ts";
import { useStore } from "@/lib/client/use-store.ts";
import { AttachButton, Attachments } from "./attachments.tsx";
import { FollowUps } from "./follow-ups.tsx";
import { focusMessageBox, MessageBox } from "./message-box.tsx";
import { ModelButton } from "./model-button.tsx";
import { Notices } from "./notices.tsx";

const PLACEHOLDERS = {
  idle: "Ask anything",
  running: "Steer, or queue a follow-up",
  blocked: "Answer above, or move on",
  compacting: "Queue your next message",
};

export function Composer({ session }: { session: Session }): ReactNode {
  const { status, stopping, uploads, loaded, outOfTouch } = useStore(session.state);
  const hasText = useStore(session.draft, (draft) => /\S/.test(draft.text));
  const isCommand = useStore(session.draft, ({ text }) => text !== "" && "/compact".startsWith(text));
  const ready = hasText && uploads.every((upload) => upload.problem);
  const active = status !== "idle";

  function send(later: boolean): void {
    if (!ready) return;
    void markdown.load();
    void submit(session, { later });
    focusMessageBox();
  }

  function onStop(): void {
    void stop(session);
    focusMessageBox();
  }

  return (
    <div className="mx-auto flex w-full max-w-3xl shrink-0 flex-col gap-2 px-2 pb-2 md:px-3 md:pb-5">
      <Notices session={session} />
      <FollowUps session={session} />
      {isCommand && (
        <p className="px-4 text-muted text-sm">
          <code className="text-ink">/compact</code> summarises older turns for the model. Add what it should keep.
        </p>
      )}
      <div className="rounded-2xl border bg-raised shadow-card transition-colors has-[textarea:focus]:border-edge">
        <Attachments session={session} />
        <MessageBox session={session} placeholder={PLACEHOLDERS[status]} onEnter={send} />
        <div className="flex items-center gap-1.5 p-2">
          <div className="flex min-w-0 grow items-center">
            <AttachButton session={session} />
            <ModelButton session={session} />
          </div>
          {active && hasText && status !== "compacting" && (
            <Button title="Send when this answer is complete (Alt+Enter)" disabled={!ready} onClick={() => send(true)}>
              <ListEnd className="max-sm:hidden" />
              Queue
            </Button>
          )}
          <IconButton
            label="Send"
            title={status === "running" ? "Send now: the model reads it at its next step (Enter)" : "Send (Enter)"}
            variant="primary"
            disabled={!ready || !(loaded || outOfTouch)}
            onClick={() => send(false)}
          >
            <ArrowUp />
          </IconButton>
          {active && (
            <Button variant="stop" title="Stop (Esc)" aria-keyshortcuts="Escape" disabled={stopping} onClick={onStop}>
              <StopMark />
              Stop
            </Button>
          )}
        </div>
      </div>
    </div>
  );
}
