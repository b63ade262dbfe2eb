// On the card of a call that failed for want of a sign-in to its MCP server.
import type { ReactNode } from "react";
import { ConnectNotice, useConnections } from "@/components/settings/mcp-connect.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { serverToConnect } from "@/lib/protocol/mcp.ts";
import type { CallBodyProps } from "./call-view.ts";

export default function ConnectAgain({ part }: CallBodyProps): ReactNode {
  const name = serverToConnect(part.errorText ?? "");
  const servers = useConnections().value?.servers;
  if (!name || !servers) return null;
  // Another replica than the one that made the call may not have been asked for a sign-in yet.
  const state = servers.find((server) => server.name === name)?.state ?? "not-connected";
  return (
    <div className="p-3">
      {state === "connected" ? (
        <Notice tone="good">
          <bdi className="font-medium">{name}</bdi> is connected now. Ask again to go on.
        </Notice>
      ) : (
        <ConnectNotice name={name} state={state} />
      )}
    </div>
  );
}
