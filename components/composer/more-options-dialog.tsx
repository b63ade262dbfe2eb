import type { ReactNode } from "react";
import { MaxCostField } from "@/components/spending/dollar-field.tsx";
import { TextField } from "@/components/ui/fields.tsx";
import { type Fields, FormDialog } from "@/components/ui/form-dialog.tsx";
import type { Session } from "@/lib/client/chat/session.ts";
import { saveOptions } from "@/lib/client/chat/transcript.ts";
import { useMe } from "@/lib/client/me.ts";
import { inDollars } from "@/lib/client/spending/money.ts";

const numberIn = (typed?: string): number | null => (typed ? Number(typed) : null);

export default function MoreOptionsDialog({ session, onClose }: { session: Session; onClose(): void }): ReactNode {
  const { options } = session.state.get();
  const usualMaxCost = useMe().value?.preferences.maxCost;
  const save = (fields: Fields): Promise<void> =>
    saveOptions(session, {
      temperature: numberIn(fields.temperature),
      maxOutputTokens: numberIn(fields.maxOutputTokens),
      maxCost: numberIn(fields.maxCost),
    });

  return (
    <FormDialog
      title="More options"
      description="For the next answers in this chat."
      action="Save"
      onSubmit={save}
      onClose={onClose}
    >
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
    </FormDialog>
  );
}
