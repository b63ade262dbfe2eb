import { X } from "lucide-react";
import type { ReactNode } from "react";
import { Button, IconButton } from "@/components/ui/button.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { refresh } from "@/lib/client/chat/runs.ts";
import { type Session, update } from "@/lib/client/chat/session.ts";
import { useStore } from "@/lib/client/use-store.ts";

export function Notices({ session }: { session: Session }): ReactNode {
  const { problem, outOfTouch, status, stopping, uploads, sendWhenReady } = useStore(session.state);
  if (problem) {
    const dismiss = (
      <IconButton
        size="sm"
        label="Dismiss"
        className="-my-1 -mr-1.5"
        onClick={() => update(session, { problem: undefined })}
      >
        <X />
      </IconButton>
    );
    return (
      <Notice tone="error" action={dismiss}>
        {problem}
      </Notice>
    );
  }
  if (outOfTouch) {
    const retry = (
      <Button size="sm" onClick={() => refresh(session)}>
        Try now
      </Button>
    );
    return (
      <Notice tone="warn" action={retry}>
        {outOfTouch} {stopping ? "Your Stop will be sent as soon as it can." : "This page keeps trying."}
      </Notice>
    );
  }
  if (sendWhenReady && uploads.length > 0) {
    const cancel = (
      <Button size="sm" onClick={() => update(session, { sendWhenReady: false })}>
        Don't send
      </Button>
    );
    return <Notice action={cancel}>Your message will be sent when its files have uploaded.</Notice>;
  }
  return status === "compacting" && <Notice>Summarising older turns for the model. Nothing is deleted.</Notice>;
}
