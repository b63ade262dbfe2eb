"use client";
import { Play, RotateCw, Trash2 } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { ConfirmDialog } from "@/components/ui/dialog.tsx";
import { Badge } from "@/components/ui/layout.tsx";
import { Menu, type MenuItem } from "@/components/ui/menu.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { Switch } from "@/components/ui/switch.tsx";
import { api } from "@/lib/client/api.ts";
import { plural } from "@/lib/client/format.ts";
import type { McpServerState } from "@/lib/protocol/mcp.ts";
import { useAction } from "../../lib/client/use-action.ts";
import { Disclosure, RowHead } from "./parts.tsx";

const STATES = {
  off: { tone: "plain", words: "Off" },
  idle: { tone: "plain", words: "Starts when needed" },
  starting: { tone: "accent", words: "Starting…" },
  ready: { tone: "good", words: "Ready" },
  failed: { tone: "error", words: "Failed" },
} as const;

function Tools({ tools }: Pick<McpServerState, "tools">): ReactNode {
  return (
    <Disclosure summary={plural(tools.length, "tool")}>
      <ul className="flex flex-col gap-2.5">
        {tools.map(({ name, description, autoApproved }) => (
          <li key={name} className="wrap-anywhere text-[0.8125rem]">
            <span className="mr-2 font-mono">{name}</span>
            {autoApproved && <Badge tone="warn">Runs without asking</Badge>}
            <p className="line-clamp-3 text-muted">{description}</p>
          </li>
        ))}
      </ul>
    </Disclosure>
  );
}

type Props = { server: McpServerState; isNew: boolean; onChange(): Promise<unknown> };

export function McpServerRow({ server, isNew, onChange }: Props): ReactNode {
  const { name, source, target, tools, lastError } = server;
  const path = `/api/mcp/${encodeURIComponent(name)}`;
  const starting = useAction();
  const switching = useAction();
  const [removing, setRemoving] = useState(false);
  const on = server.state !== "off";
  const state = on && starting.busy ? "starting" : server.state;
  const problem = switching.error ?? lastError ?? (on ? starting.error : undefined);

  const start = () => starting.run(() => api(`${path}/start`, { method: "POST" }).finally(onChange));
  const setEnabled = (enabled: boolean) =>
    switching.run(() => api(path, { method: "PATCH", body: { enabled } }).then(onChange));

  const startIfNew = useEffectEvent(() => isNew && on && start());
  useEffect(() => void startIfNew(), []);

  const items: MenuItem[] = [];
  if (state === "idle") items.push({ label: "Start now", icon: <Play />, onSelect: start });
  else if (on) items.push({ label: "Start again", icon: <RotateCw />, onSelect: start });
  if (source === "settings")
    items.push({ label: "Remove", icon: <Trash2 />, danger: true, onSelect: () => setRemoving(true) });

  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for a form's fields, and cannot shrink like a row.
    <div role="group" aria-label={name} className="flex flex-col gap-3">
      <RowHead
        title={name}
        detail={source === "file" ? `${target} · from the configuration file` : target}
        badges={
          <span role="status" className="flex">
            <Badge tone={STATES[state].tone}>{STATES[state].words}</Badge>
          </span>
        }
      >
        <Switch label={`Use ${name}`} hideLabel checked={on} onChange={setEnabled} />
        <Menu label={`More for ${name}`} size="sm" items={items} disabled={items.length === 0} />
      </RowHead>
      {problem && state !== "starting" && (
        <Notice tone={state === "failed" ? "error" : "warn"}>
          <span className="whitespace-pre-wrap">{problem}</span>
        </Notice>
      )}
      {tools.length > 0 && <Tools tools={tools} />}
      {removing && (
        <ConfirmDialog
          title={`Remove ${name}?`}
          description="It is stopped, and its settings are deleted. To keep them, switch it off instead."
          action="Remove"
          onConfirm={() => api(path, { method: "DELETE" }).then(onChange)}
          onClose={() => setRemoving(false)}
        />
      )}
    </div>
  );
}
