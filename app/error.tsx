"use client";
import { type ReactNode, useEffect, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { EmptyState, Loading } from "@/components/ui/states.tsx";
import { api, hasStatus } from "@/lib/client/api.ts";

const PAUSE_MS = 2000;
const CAUSES = {
  database: ["The database is out of reach", "This page comes back by itself when the database does."],
  server: ["Saywhen can't be reached", "Check your connection and that the server is running. This page keeps trying."],
  other: ["This page could not be shown", "Reload to try again; if it keeps happening, the server's log says why."],
} as const;

type Cause = keyof typeof CAUSES;

/** Next.js keeps a server error's words from the browser, so this asks. After an outage it reloads the page. */
function useCause(): Cause | undefined {
  const [cause, setCause] = useState<Cause>();
  useEffect(() => {
    const leaving = new AbortController();
    async function ask(again: boolean): Promise<void> {
      try {
        await api("/api/health", { signal: leaving.signal });
        if (again) location.reload();
        else setCause("other");
      } catch (error) {
        if (leaving.signal.aborted) return;
        setCause(hasStatus(error, 503) ? "database" : "server");
        setTimeout(ask, PAUSE_MS, true);
      }
    }
    void ask(false);
    return () => leaving.abort();
  }, []);
  return cause;
}

export default function ErrorPage(): ReactNode {
  const cause = useCause();
  return (
    <main className="grid min-h-dvh place-items-center">
      {cause ? (
        <div role="alert">
          <EmptyState title={CAUSES[cause][0]} action={<Button onClick={() => location.reload()}>Reload</Button>}>
            {CAUSES[cause][1]}
          </EmptyState>
        </div>
      ) : (
        <Loading />
      )}
    </main>
  );
}
