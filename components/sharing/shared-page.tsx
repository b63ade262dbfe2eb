"use client";
import { type ReactNode, useEffect, useState } from "react";
import { Button, buttonClass } from "@/components/ui/button.tsx";
import { Wordmark } from "@/components/ui/marks.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { api, signInPath } from "@/lib/client/api.ts";
import { chatPath } from "@/lib/client/navigation.ts";
import { useAction } from "@/lib/client/use-action.ts";
import type { SharedChat } from "@/lib/protocol/sharing.ts";
import { momentOf } from "./link-list.tsx";
import { SharedTranscript } from "./shared-transcript.tsx";

export function SharedPage({ id, chat, isSignedIn }: { id: string; chat: SharedChat; isSignedIn: boolean }): ReactNode {
  const { busy, error, run } = useAction();
  // The server does not know the reader's time zone.
  const [when, setWhen] = useState("");
  useEffect(() => setWhen(chat.sharedAt ? ` on ${momentOf(chat.sharedAt)}` : ""), [chat.sharedAt]);

  async function goOn(): Promise<void> {
    const { chatId } = await api<{ chatId: string }>(`/api/shares/${id}/copy`, { method: "POST" });
    location.assign(chatPath(chatId));
  }

  return (
    <div className="relative h-dvh overflow-y-auto overflow-x-hidden">
      <div className="mx-auto max-w-3xl px-4 pb-12 md:px-6">
        <header className="flex h-14 items-center justify-between gap-3">
          <a href="/">
            <Wordmark className="text-xl" />
          </a>
          {isSignedIn ? (
            <Button variant="primary" busy={busy} onClick={() => run(goOn)}>
              Continue in a copy
            </Button>
          ) : (
            <a href={signInPath(`/share/${id}`)} className={buttonClass()}>
              Sign in to continue it
            </a>
          )}
        </header>
        <main>
          {error && <Notice tone="error">{error}</Notice>}
          <h1 dir="auto" className="wrap-anywhere mt-4 font-serif text-2xl">
            {chat.title || "Untitled chat"}
          </h1>
          <p className="mt-1 mb-6 border-b pb-4 text-muted text-sm">
            A read-only copy of a chat, as it was shared{when}.
          </p>
          <SharedTranscript chat={chat} />
        </main>
      </div>
    </div>
  );
}
