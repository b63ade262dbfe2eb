"use client";
import { Lock, Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { ConfirmDialog } from "@/components/ui/dialog.tsx";
import { Badge } from "@/components/ui/layout.tsx";
import { Menu } from "@/components/ui/menu.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { api } from "@/lib/client/api.ts";
import { plural } from "@/lib/client/format.ts";
import type { ModelCatalog, ProviderView } from "@/lib/protocol/accounts.ts";
import { ContextWindows } from "./context-windows.tsx";
import { Disclosure, RowHead } from "./parts.tsx";
import { TestResult, useProviderTest } from "./use-provider-test.tsx";

type Props = {
  provider: ProviderView;
  listed?: ModelCatalog["providers"][number];
  onEdit(): void;
  onChange(): Promise<unknown>;
};

const KEY_STATES = { none: "no key", stored: "key set", unreadable: "its key must be entered again" };

export function ProviderRow({ provider, listed, onEdit, onChange }: Props): ReactNode {
  const { id, name, baseUrl, key, fixed } = provider;
  const test = useProviderTest();
  const [removing, setRemoving] = useState(false);

  function edit(): void {
    test.reset();
    onEdit();
  }

  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for a form's fields, and cannot shrink like a row.
    <div role="group" aria-label={name} className="flex flex-col gap-3">
      <RowHead
        title={name}
        detail={
          <>
            {baseUrl} <span className="whitespace-nowrap">· {KEY_STATES[key]}</span>
          </>
        }
        badges={
          fixed && (
            <Badge>
              <Lock className="size-3!" />
              Set when Saywhen starts
            </Badge>
          )
        }
      >
        <Button size="sm" busy={test.busy} onClick={() => test.run({ id }).then(onChange)}>
          Test
        </Button>
        {!fixed && (
          <Menu
            label={`More for ${name}`}
            size="sm"
            items={[
              { label: "Edit", icon: <Pencil />, onSelect: edit },
              { label: "Remove", icon: <Trash2 />, danger: true, onSelect: () => setRemoving(true) },
            ]}
          />
        )}
      </RowHead>
      {fixed && (
        <p className="text-[0.8125rem] text-muted">
          To change this provider, edit OPENAI_BASE_URL and OPENAI_API_KEY on the server, and restart Saywhen.
        </p>
      )}
      {test.result ? (
        <TestResult result={test.result} />
      ) : (
        listed?.problem && <Notice tone="warn">{listed.problem}</Notice>
      )}
      {!listed && <p className="text-[0.8125rem] text-muted">Asking for its models…</p>}
      {listed && listed.models.length > 0 && (
        <Disclosure summary={plural(listed.models.length, "model")}>
          <ContextWindows provider={provider} models={listed.models} onChange={onChange} />
        </Disclosure>
      )}
      {removing && (
        <ConfirmDialog
          title={`Remove ${name}?`}
          description="Its key is deleted. Its chats are kept, and are sent nowhere until another model is chosen in them."
          action="Remove"
          onConfirm={() => api(`/api/providers/${id}`, { method: "DELETE" }).then(onChange)}
          onClose={() => setRemoving(false)}
        />
      )}
    </div>
  );
}
