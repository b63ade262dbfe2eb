"use client";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { TextArea } from "@/components/ui/fields.tsx";
import { type Fields, FormDialog } from "@/components/ui/form-dialog.tsx";
import { Card, Section } from "@/components/ui/layout.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { EmptyState, Notice } from "@/components/ui/states.tsx";
import { api } from "@/lib/client/api.ts";
import { useRemote } from "@/lib/client/use-remote.ts";
import type { McpOverview } from "@/lib/protocol/mcp.ts";
import { McpServerRow } from "./mcp-server-row.tsx";

/** Chats start servers, and servers die, while this page is open. */
const REFRESH_MS = 4000;

const EXAMPLE = `{
  "mcpServers": {
    "notes": {
      "command": "node",
      "args": ["notes-server.js"]
    }
  }
}`;

export function ToolSettings(): ReactNode {
  const remote = useRemote<McpOverview>("/api/mcp", { refreshInterval: REFRESH_MS });
  const { reload } = remote;
  const [adding, setAdding] = useState(false);
  /** The servers that were there before the last paste. Any other is new, and starts so that its tools show. */
  const [earlier, setEarlier] = useState<string[]>();

  async function add({ json }: Fields): Promise<void> {
    setEarlier(remote.value?.servers.map(({ name }) => name));
    await api("/api/mcp", { body: { json } });
    await reload();
  }

  return (
    <Section
      title="MCP servers"
      description="They give the model more tools. A call asks for approval, unless the server’s settings allow it."
      action={
        <Button onClick={() => setAdding(true)}>
          <Plus />
          Add a server
        </Button>
      }
    >
      <Loaded remote={remote}>
        {({ servers, problems }) => (
          <>
            {problems.map((problem) => (
              <Notice key={problem} tone="warn">
                {problem}
              </Notice>
            ))}
            <Card>
              {servers.length === 0 && (
                <EmptyState title="No servers yet">
                  Add one by pasting the JSON from its README. The built-in tools work without any.
                </EmptyState>
              )}
              {servers.map((server) => (
                <McpServerRow
                  key={server.name}
                  server={server}
                  isNew={earlier?.includes(server.name) === false}
                  onChange={reload}
                />
              ))}
            </Card>
          </>
        )}
      </Loaded>
      {adding && (
        <FormDialog
          title="Add an MCP server"
          description="Paste its JSON, as written for Claude Desktop, Cursor or VS Code. A command runs on the machine that serves Saywhen, so add only what you trust."
          action="Add"
          onSubmit={add}
          onClose={() => setAdding(false)}
        >
          <TextArea label="JSON" name="json" mono required rows={9} spellCheck={false} placeholder={EXAMPLE} />
        </FormDialog>
      )}
    </Section>
  );
}
