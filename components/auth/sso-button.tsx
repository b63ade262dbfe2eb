"use client";
import { type ComponentProps, type ReactNode, useEffect, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { api } from "@/lib/client/api.ts";
import { messageOf } from "@/lib/protocol/errors.ts";

type Props = ComponentProps<typeof Button> & { next: string; onProblem(message: string | undefined): void };

/** Leads to the SSO provider, and from there to `next`. */
export function SsoButton({ next, onProblem, ...button }: Props): ReactNode {
  const [state, setState] = useState<"loading" | "ready" | "leaving">("loading");
  useEffect(() => {
    const ready = (): void => setState("ready");
    ready();
    // The Back button can bring the page back as it was left.
    addEventListener("pageshow", ready);
    return () => removeEventListener("pageshow", ready);
  }, []);

  async function leave(): Promise<void> {
    setState("leaving");
    onProblem(undefined);
    try {
      location.assign((await api<{ url: string }>("/api/auth/sign-in/sso", { body: { next } })).url);
    } catch (error) {
      onProblem(messageOf(error));
      setState("ready");
    }
  }

  return <Button {...button} disabled={state === "loading"} busy={state === "leaving"} onClick={leave} />;
}
