"use client";
import type { ReactNode } from "react";
import { SelectField } from "@/components/ui/fields.tsx";
import { Card, Section } from "@/components/ui/layout.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { useMe, useModelCatalog } from "@/lib/client/me.ts";
import type { ModelCatalog } from "@/lib/protocol/accounts.ts";
import type { ModelChoice } from "@/lib/protocol/messages.ts";
import { DEMO_PROVIDER } from "@/lib/protocol/providers.ts";
import { ProviderList } from "./provider-list.tsx";
import { usePreference } from "./use-preference.ts";

const keyOf = ({ provider, model }: ModelChoice): string => JSON.stringify({ provider, model });

function DefaultModel({ catalog, stored }: { catalog: ModelCatalog; stored?: ModelChoice }): ReactNode {
  const [chosen, choose] = usePreference("defaultModel", stored ?? null);
  const isListed = catalog.providers.some(
    ({ id, models }) => id === chosen?.provider && models.some((model) => model.id === chosen.model),
  );
  const isGone = Boolean(chosen?.provider) && !catalog.providers.some(({ id }) => id === chosen?.provider);
  const [first] = catalog.providers;
  // The catalog names the first provider's own choice only while the person has none.
  const usual = !stored && catalog.default?.model ? `${catalog.default.model}, from` : "the usual model of";
  return (
    <Card>
      <div className="flex flex-col gap-3">
        <SelectField
          label="Model for new chats"
          hint="Each chat remembers the model that you pick in it."
          value={chosen ? keyOf(chosen) : ""}
          onChange={({ target }) => choose(target.value ? JSON.parse(target.value) : null)}
        >
          <option value="">{`Automatic: ${usual} ${first?.name}`}</option>
          {chosen && !isListed && (
            <option
              value={keyOf(chosen)}
            >{`${chosen.model ?? "Your choice"}${isGone ? " (not connected)" : ""}`}</option>
          )}
          {catalog.providers.map(({ id: provider, name, models }) => (
            <optgroup key={provider} label={name}>
              {models.map(({ id: model }) => (
                <option key={model} value={keyOf({ provider, model })}>
                  {model}
                </option>
              ))}
            </optgroup>
          ))}
        </SelectField>
        {isGone && (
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
