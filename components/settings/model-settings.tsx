"use client";
import type { ReactNode } from "react";
import { Card, Section } from "@/components/ui/layout.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { useMe, useModelCatalog } from "@/lib/client/me.ts";
import type { ModelCatalog } from "@/lib/protocol/accounts.ts";
import type { ModelChoice } from "@/lib/protocol/messages.ts";
import { DEMO_PROVIDER } from "@/lib/protocol/providers.ts";
import { isDisconnected, ModelSelect } from "./model-select.tsx";
import { ProviderList } from "./provider-list.tsx";
import { usePreference } from "./use-preference.ts";

function DefaultModel({ catalog, stored }: { catalog: ModelCatalog; stored?: ModelChoice }): ReactNode {
  const [chosen, choose] = usePreference("defaultModel", stored ?? null);
  const [first] = catalog.providers;
  // The catalog names the first provider's own choice only while the person has none.
  const usual = !stored && catalog.default?.model ? `${catalog.default.model}, from` : "the usual model of";
  return (
    <Card>
      <div className="flex flex-col gap-3">
        <ModelSelect
          label="Model for new chats"
          hint="Each chat remembers the model that you pick in it."
          unchosen={`Automatic: ${usual} ${first?.name}`}
          catalog={catalog}
          chosen={chosen}
          onChange={choose}
        />
        {isDisconnected(chosen, catalog) && (
          <Notice tone="warn">
            Its provider is no longer connected. Choose another model, or new chats cannot be sent.
          </Notice>
        )}
      </div>
    </Card>
  );
}

export function ModelSettings({ admin }: { admin: boolean }): ReactNode {
  const catalog = useModelCatalog();
  const me = useMe();
  const reload = () => Promise.all([catalog.reload(), me.reload()]);
  const stored = me.value?.preferences.defaultModel;
  const demo = catalog.value?.providers[0]?.id === DEMO_PROVIDER;
  return (
    <>
      {admin && <ProviderList catalog={catalog.value} onChange={reload} />}
      {!admin && demo && <Notice>No model is connected yet, so the demo model answers. Ask an administrator.</Notice>}
      {(!demo || stored) && (!admin || catalog.value) && (
        <Section title="Your model" description={admin ? undefined : "An administrator connects the providers."}>
          <Loaded remote={{ value: me.value && catalog.value, error: catalog.error ?? me.error, reload }}>
            {(value) => <DefaultModel catalog={value} stored={stored} />}
          </Loaded>
        </Section>
      )}
    </>
  );
}
