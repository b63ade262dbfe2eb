import { type ReactNode, useState } from "react";
import { FindModel } from "@/components/settings/find-model.tsx";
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
      <div className="max-h-52 overflow-y-auto rounded-lg border px-3 py-1 empty:hidden">
        {found.map(({ name, label, note }) => (
          <label key={name} className="flex items-center gap-2.5 py-1.5 text-sm">
            <input
              type="checkbox"
              className="size-4 shrink-0"
              checked={chosen.includes(name)}
              onChange={({ target }) =>
                onChange(target.checked ? [...chosen, name] : chosen.filter((other) => other !== name))
              }
            />
            <span className="wrap-anywhere">
              {label} <span className="text-muted text-xs">{note}</span>
            </span>
          </label>
        ))}
      </div>
      <p className="text-[0.8125rem] text-muted">
        {chosen.length > 0 ? `${chosen.length} chosen.` : "With none chosen, no model can be used."}
      </p>
    </fieldset>
  );
}
