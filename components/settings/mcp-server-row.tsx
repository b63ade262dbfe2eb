"use client";
import { Pencil, Play, RotateCw, Trash2 } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { ConfirmDialog } from "@/components/ui/dialog.tsx";
import { TextArea } from "@/components/ui/fields.tsx";
import { type Fields, FormDialog } from "@/components/ui/form-dialog.tsx";
import { Badge } from "@/components/ui/layout.tsx";
import { Menu, type MenuItem } from "@/components/ui/menu.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { Switch } from "@/components/ui/switch.tsx";
import { api } from "@/lib/client/api.ts";
import type { McpDraft, McpServerState } from "@/lib/protocol/mcp.ts";
import { useAction } from "../../lib/client/use-action.ts";
import { McpToolList } from "./mcp-tool-list.tsx";
import { RowHead } from "./parts.tsx";

const STATES = {
  off: { tone: "plain", words: "Off" },
  idle: { tone: "plain", words: "Starts when needed" },
  starting: { tone: "accent", words: "Starting…" },
  ready: { tone: "good", words: "Ready" },
  "sign-in": { tone: "plain", words: "Each person connects" },
  failed: { tone: "error", words: "Failed" },
} as const;

type Props = { server: McpServerState; isNew: boolean; onChange(): Promise<unknown> };

export function McpServerRow({ server, isNew, onChange }: Props): ReactNode {
  const { name, source, target, tools, leftOut, lastError } = server;
  const path = `/api/mcp/${encodeURIComponent(name)}`;
  const starting = useAction();
  const changing = useAction();
  const [draft, setDraft] = useState<McpDraft>();
  const [removing, setRemoving] = useState(false);
  const on = server.state !== "off";
  const state = on && starting.busy ? "starting" : server.state;
  const problem = changing.error ?? lastError ?? (on ? starting.error : undefined);

  const start = () => starting.run(() => api(`${path}/start`, { method: "POST" }).finally(onChange));
  const patch = (body: object) => api(path, { method: "PATCH", body }).then(onChange);
  const setEnabled = (enabled: boolean) => changing.run(() => patch({ enabled }));
  const beginEdit = () => changing.run(() => api<McpDraft>(path).then(setDraft));

  async function saveEdit({ json }: Fields): Promise<void> {
    await api(path, { method: "PUT", body: { ...draft, json } });
    await onChange();
    // So that a mistake shows here, and not in somebody's chat.
    if (on && json !== draft?.json) void start();
  }

  const startIfNew = useEffectEvent(() => isNew && on && start());
  useEffect(() => void startIfNew(), []);

  const items: MenuItem[] = [];
  if (state === "idle") items.push({ label: "Start now", icon: <Play />, onSelect: start });
  else if (on) items.push({ label: "Start again", icon: <RotateCw />, onSelect: start });
  if (source === "settings")
    items.push(
      { label: "Edit", icon: <Pencil />, onSelect: beginEdit },
      { label: "Remove", icon: <Trash2 />, danger: true, onSelect: () => setRemoving(true) },
    );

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
      {leftOut && (
        <Notice tone="warn">
          <span className="whitespace-pre-wrap">{leftOut.join("\n")}</span>
        </Notice>
      )}
      {tools.length > 0 && <McpToolList tools={tools} onSwitch={(switches) => patch({ tools: switches })} />}
      {draft && (
        <FormDialog
          title={`Edit ${name}`}
          description="Values that may be secret are hidden. Leave a mark as it is to keep its value. If you change the command, its arguments or the address, its tools need approval again in every chat."
          action="Save"
          onSubmit={saveEdit}
          onClose={() => setDraft(undefined)}
        >
          <TextArea label="JSON" name="json" mono required rows={14} spellCheck={false} defaultValue={draft.json} />
        </FormDialog>
      )}
      {removing && (
        <ConfirmDialog
          title={`Remove ${name}?`}
          description="It is stopped, its settings are deleted, and every “Always allow” for its tools ends. To keep them, switch it off instead."
          action="Remove"
          onConfirm={() => api(path, { method: "DELETE" }).then(onChange)}
          onClose={() => setRemoving(false)}
        />
      )}
    </div>
  );
}
