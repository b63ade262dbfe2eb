import { type ReactNode, useState } from "react";
import { FindModel } from "@/components/settings/find-model.tsx";
import { Checklist } from "@/components/ui/checklist.tsx";
import type { PriceList } from "@/lib/protocol/spending.ts";

const SEARCH_FROM = 9;

type Props = { models: PriceList["models"]; chosen: string[]; onChange(chosen: string[]): void };

export function ModelChecklist({ models, chosen, onChange }: Props): ReactNode {
  const [query, setQuery] = useState("");
  // A name that was given through the API, or whose provider is down, stays in the list so that saving keeps it.
  const [atFirst] = useState(chosen);
  const listed = models.map(({ provider, providerName, model, price }) => ({
    name: `${provider}/${model}`,
    label: model,
    note: price ? providerName : `${providerName}, no price`,
  }));
  const unlisted = atFirst
    .filter((name) => !listed.some((choice) => choice.name === name))
    .map((name) => ({ name, label: name, note: "by name" }));
  const all = [...unlisted, ...listed];
  const found = all.filter(({ label }) => label.toLowerCase().includes(query.trim().toLowerCase()));
  return (
    <fieldset className="flex min-w-0 flex-col gap-2">
      <legend className="sr-only">Allowed models</legend>
      {all.length >= SEARCH_FROM && <FindModel query={query} onChange={setQuery} found={found.length} />}
      <Checklist choices={found} chosen={chosen} onChange={onChange} />
      <p className="text-[0.8125rem] text-muted">
        {chosen.length > 0 ? `${chosen.length} chosen.` : "With none chosen, no model can be used."}
      </p>
    </fieldset>
  );
}
