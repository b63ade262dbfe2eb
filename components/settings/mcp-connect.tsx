"use client";
// Connecting an MCP server with one's own account, wherever the page offers that.
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { api } from "@/lib/client/api.ts";
import { type Action, useAction } from "@/lib/client/use-action.ts";
import { type Remote, useRemote } from "@/lib/client/use-remote.ts";
import type { McpConnectionState, PersonalConnection } from "@/lib/protocol/mcp.ts";

export const CONNECTION_WORDS: Record<McpConnectionState, string> = {
  "not-connected": "Sign in to it with your own account to use its tools.",
  connected: "Your chats use its tools, with your account.",
  limited: "It needs a permission that you have not given yet.",
  lapsed: "Your sign-in has expired or was withdrawn.",
};

export const useConnections = (refreshInterval?: number): Remote<{ servers: PersonalConnection[] }> =>
  useRemote("/api/mcp-connections", { refreshInterval });

export const connectPath = (name: string): string => `/api/mcp/${encodeURIComponent(name)}/connect`;

/** It leaves for the server's sign-in page, which sends the person back to where they are now. */
export function ConnectButton({ name, state, action }: PersonalConnection & { action: Action }): ReactNode {
  const words = state === "not-connected" ? "Connect" : "Connect again";
  async function connect(): Promise<void> {
    const { url } = await api<{ url: string }>(connectPath(name), { body: { returnTo: location.pathname } });
    location.assign(url);
  }
  return (
    <Button size="sm" aria-label={`${words}: ${name}`} busy={action.busy} onClick={() => action.run(connect)}>
      {words}
    </Button>
  );
}

export function ConnectNotice({ name, state }: PersonalConnection): ReactNode {
  const action = useAction();
  return (
    <Notice
      tone={action.error ? "error" : state === "not-connected" ? "info" : "warn"}
      action={<ConnectButton name={name} state={state} action={action} />}
    >
      {action.error ?? (
        <>
          <bdi className="font-medium">{name}</bdi>: {CONNECTION_WORDS[state]}
        </>
      )}
    </Notice>
  );
}
