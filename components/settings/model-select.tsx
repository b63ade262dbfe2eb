import type { ReactNode } from "react";
import { SelectField } from "@/components/ui/fields.tsx";
import type { ModelCatalog } from "@/lib/protocol/accounts.ts";
import type { ModelChoice } from "@/lib/protocol/messages.ts";

const keyOf = ({ provider, model }: ModelChoice): string => JSON.stringify({ provider, model });

export const isDisconnected = (chosen: ModelChoice | null | undefined, catalog?: ModelCatalog): boolean =>
  Boolean(chosen?.provider && catalog && !catalog.providers.some(({ id }) => id === chosen.provider));

type Props = {
  label: string;
  hint?: string;
  /** What making no choice is called. */
  unchosen: string;
  catalog?: ModelCatalog;
  chosen?: ModelChoice | null;
  onChange(chosen: ModelChoice | null): void;
};

/** A choice that the catalog does not list stays among the options, so that saving keeps it. */
export function ModelSelect({ unchosen, catalog, chosen, onChange, ...field }: Props): ReactNode {
  const providers = catalog?.providers ?? [];
  const isListed = providers.some(
    ({ id, models }) => id === chosen?.provider && models.some((model) => model.id === chosen.model),
  );
  return (
    <SelectField
      {...field}
      value={chosen ? keyOf(chosen) : ""}
      onChange={({ target }) => onChange(target.value ? JSON.parse(target.value) : null)}
    >
      <option value="">{unchosen}</option>
      {chosen && !isListed && (
        <option value={keyOf(chosen)}>
          {`${chosen.model ?? "Your choice"}${isDisconnected(chosen, catalog) ? " (not connected)" : ""}`}
        </option>
      )}
      {providers.map(({ id: provider, name, models }) => (
        <optgroup key={provider} label={name}>
          {models.map(({ id: model }) => (
            <option key={model} value={keyOf({ provider, model })}>
              {model}
            </option>
          ))}
        </optgroup>
      ))}
    </SelectField>
  );
}
