"use client";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { Card, Section } from "@/components/ui/layout.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { useRemote } from "@/lib/client/use-remote.ts";
import type { ModelCatalog, ProviderView } from "@/lib/protocol/accounts.ts";
import { PRESETS, type Preset } from "@/lib/protocol/presets.ts";
import { ProviderDialog } from "./provider-dialog.tsx";
import { ProviderRow } from "./provider-row.tsx";

function kindOf({ baseUrl, needsKey }: Preset): string {
  if (needsKey) return "With an API key";
  return baseUrl ? "On your machine" : "Any address";
}

function FirstProvider({ onPick }: { onPick(preset: Preset): void }): ReactNode {
  return (
    <>
      <Notice>No model is connected yet, so a scripted demo answers. Pick one to begin.</Notice>
      <div className="grid grid-cols-2 gap-2 sm:grid-cols-3">
        {PRESETS.map((preset) => (
          <button
            key={preset.id}
            type="button"
            onClick={() => onPick(preset)}
            className="rounded-xl border bg-raised px-4 py-3 text-left transition-colors hover:border-edge"
          >
            <span className="block font-medium text-sm">{preset.name}</span>{" "}
            <span className="block text-[0.8125rem] text-muted">{kindOf(preset)}</span>
          </button>
        ))}
      </div>
    </>
  );
}

export function ProviderList({ catalog, onChange }: { catalog?: ModelCatalog; onChange(): unknown }): ReactNode {
  const remote = useRemote<{ providers: ProviderView[] }>("/api/providers");
  const [dialog, setDialog] = useState<{ preset?: Preset; provider?: ProviderView }>();

  function changed(): Promise<unknown> {
    // The models can take seconds to come, and nothing waits for them.
    onChange();
    return remote.reload();
  }

  const connect = (
    <Button onClick={() => setDialog({ preset: PRESETS[0] })}>
      <Plus />
      Connect a provider
    </Button>
  );
  return (
    <Section
      title="Providers"
      description="Where answers come from. Connect as many as you like."
      action={remote.value?.providers.length ? connect : undefined}
    >
      <Loaded remote={remote}>
        {({ providers }) =>
          providers.length === 0 ? (
            <FirstProvider onPick={(preset) => setDialog({ preset })} />
          ) : (
            <Card>
              {providers.map((provider) => (
                <ProviderRow
                  key={provider.id}
                  provider={provider}
                  listed={catalog?.providers.find(({ id }) => id === provider.id)}
                  onEdit={() => setDialog({ provider })}
                  onChange={changed}
                />
              ))}
            </Card>
          )
        }
      </Loaded>
      {dialog && <ProviderDialog {...dialog} onSaved={changed} onClose={() => setDialog(undefined)} />}
    </Section>
  );
}
