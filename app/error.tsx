"use client";
import { Button } from "@/components/ui/button.tsx";
import { EmptyState } from "@/components/ui/states.tsx";

export default function ErrorPage() {
  return (
    <main className="grid min-h-dvh place-items-center">
      <EmptyState
        title="This page could not be shown"
        action={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        Your chats are safe. Reload to try again; if it keeps happening, the server's log says why.
      </EmptyState>
    </main>
  );
}
