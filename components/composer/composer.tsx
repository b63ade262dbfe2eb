import { ArrowUp, ListEnd } from "lucide-react";
import type { ReactNode } from "react";
import { markdown } from "@/components/markdown/prose.tsx";
import { BudgetNotice } from "@/components/spending/budget-notice.tsx";
import { Button, IconButton } from "@/components/ui/button.tsx";
import { StopMark } from "@/components/ui/marks.tsx";
import type { Session } from "@/lib/client/chat/session.ts";
import { stop } from "@/lib/client/chat/stop.ts";
import { submit } from "@/lib/client/chat/submit.ts";
import { hasContent } from "@/lib/client/drafts.ts";
import { useStore } from "@/lib/client/use-store.ts";
import { AttachButton, Attachments } from "./attachments.tsx";
import { EffortButton } from "./effort-button.tsx";
import { FollowUps } from "./follow-ups.tsx";
import { focusMessageBox, MessageBox } from "./message-box.tsx";
import { MissingProvider, ModelButton } from "./model-button.tsx";
import { Notices } from "./notices.tsx";
import { ToolsButton } from "./tools-button.tsx";

const PLACEHOLDERS = {
  idle: "Ask anything",
  running: "Add to your request",
  blocked: "Reply above, or write a new message",
  compacting: "Write your next message",
};

export function Composer({ session }: { session: Session }): ReactNode {
  const { status, stopping, uploads, loaded, outOfTouch, sendWhenReady } = useStore(session.state);
  const ready = useStore(session.draft, hasContent) || uploads.some(({ problem }) => !problem);
  const isCommand = useStore(session.draft, ({ text }) => text !== "" && "/compact".startsWith(text));
  const active = status !== "idle";
  const canQueue = active && ready && status !== "compacting";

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
      <BudgetNotice session={session} />
      <MissingProvider session={session} />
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
            <EffortButton session={session} className={canQueue ? "max-sm:hidden" : undefined} />
            <ToolsButton session={session} className={canQueue ? "max-sm:hidden" : undefined} />
          </div>
          {canQueue && (
            <Button
              title="Send when this answer is complete (Alt+Enter)"
              disabled={sendWhenReady}
              onClick={() => send(true)}
            >
              <ListEnd className="max-sm:hidden" />
              Queue
            </Button>
          )}
          <IconButton
            label="Send"
            title={status === "running" ? "Send now: the model reads it at its next step (Enter)" : "Send (Enter)"}
            variant="primary"
            disabled={!ready || sendWhenReady || !(loaded || outOfTouch)}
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
