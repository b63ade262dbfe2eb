"use client";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button.tsx";
import { Badge, Card, Section } from "@/components/ui/layout.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { EmptyState, Notice } from "@/components/ui/states.tsx";
import { api } from "@/lib/client/api.ts";
import { useAction } from "@/lib/client/use-action.ts";
import type { PersonalConnection } from "@/lib/protocol/mcp.ts";
import { CONNECTION_WORDS, ConnectButton, connectPath, useConnections } from "./mcp-connect.tsx";
import { RowHead } from "./parts.tsx";

/** An administrator adds servers further down the same page. */
const REFRESH_MS = 4000;

const BADGES = {
  "not-connected": undefined,
  connected: <Badge tone="good">Connected</Badge>,
  limited: <Badge tone="warn">Needs a permission</Badge>,
  lapsed: <Badge tone="warn">Expired</Badge>,
};

function ConnectionRow({ name, state, onChange }: PersonalConnection & { onChange(): Promise<unknown> }): ReactNode {
  const action = useAction();
  const disconnect = () => action.run(() => api(connectPath(name), { method: "DELETE" }).then(onChange));
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for a form's fields, and cannot shrink like a row.
    <div role="group" aria-label={`Your connection to ${name}`} className="flex flex-col gap-3">
      <RowHead title={name} detail={CONNECTION_WORDS[state]} badges={BADGES[state]}>
        <div className="flex gap-1.5 max-sm:flex-col">
          {state !== "connected" && <ConnectButton name={name} state={state} action={action} />}
          {state !== "not-connected" && (
            <Button size="sm" aria-label={`Disconnect: ${name}`} disabled={action.busy} onClick={disconnect}>
              Disconnect
            </Button>
          )}
        </div>
      </RowHead>
      {action.error && <Notice tone="error">{action.error}</Notice>}
    </div>
  );
}

/** An administrator has more on the page, and sees this only once there is something to connect. */
export function McpConnections({ admin }: { admin: boolean }): ReactNode {
  const remote = useConnections(REFRESH_MS);
  if (admin && !remote.value?.servers.length) return null;
  return (
    <Section
      title="Your connections"
      description="These services act with your own account. Nobody else’s chats can use your connection."
    >
      <Loaded remote={remote}>
        {({ servers }) => (
          <Card>
            {servers.length === 0 && (
              <EmptyState title="Nothing to connect">
                No tool here needs an account of yours. Only an administrator can add or change tools.
              </EmptyState>
            )}
            {servers.map((server) => (
              <ConnectionRow key={server.name} {...server} onChange={remote.reload} />
            ))}
          </Card>
        )}
      </Loaded>
    </Section>
  );
}
