import type { ReactNode } from "react";
import { MaxCostField } from "@/components/spending/dollar-field.tsx";
import { TextField } from "@/components/ui/fields.tsx";
import type { Fields } from "@/components/ui/form-dialog.tsx";
import { useMe } from "@/lib/client/me.ts";
import { inDollars } from "@/lib/client/spending/money.ts";
import type { SettingChanges, StoredOptions } from "@/lib/protocol/chat-options.ts";

const numberIn = (typed?: string): number | null => (typed ? Number(typed) : null);

/** What `OptionFields` hold. An empty field clears its option. */
export const optionsIn = (fields: Fields): SettingChanges => ({
  temperature: numberIn(fields.temperature),
  maxOutputTokens: numberIn(fields.maxOutputTokens),
  maxCost: numberIn(fields.maxCost),
});

/** The options that fewer people need, of a chat or of a project. */
export function OptionFields({ options }: { options: StoredOptions }): ReactNode {
  const usualMaxCost = useMe().value?.preferences.maxCost;
  return (
    <>
      <TextField
        label="Temperature"
        hint="From 0 to 2. Lower is more predictable, higher more varied. Many models take none while they think."
        name="temperature"
        type="number"
        min={0}
        max={2}
        step="any"
        placeholder="Model's default"
        defaultValue={options.temperature}
      />
      <TextField
        label="Longest reply, in tokens"
        hint="A token is most of a word. Thinking counts too. A reply that is cut off can be continued."
        name="maxOutputTokens"
        type="number"
        min={1}
        placeholder="Model's default"
        defaultValue={options.maxOutputTokens}
      />
      <MaxCostField
        placeholder={usualMaxCost ? `Your default, ${inDollars(usualMaxCost)}` : "No limit"}
        defaultValue={options.maxCost}
      />
    </>
  );
}
