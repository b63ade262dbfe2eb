import type { ReactNode } from "react";
import { TextField } from "@/components/ui/fields.tsx";
import { type Fields, FormDialog } from "@/components/ui/form-dialog.tsx";
import { api } from "@/lib/client/api.ts";
import type { Price, PriceKey } from "@/lib/protocol/spending.ts";
import { DollarField, dollarsIn } from "./dollar-field.tsx";

/** Without `of`, it asks for the model's name too. */
type Props = { of?: PriceKey; price?: Price; onSaved(): Promise<unknown>; onClose(): void };

export function PriceDialog({ of, price, onSaved, onClose }: Props): ReactNode {
  async function save({ model, ...typed }: Fields): Promise<void> {
    const amounts = Object.fromEntries(Object.entries(typed).map(([name, text]) => [name, dollarsIn(text)]));
    await api("/api/prices", { method: "PUT", body: { model, ...of, ...amounts } });
    await onSaved();
  }
  return (
    <FormDialog
      title={of ? `Price of ${of.model}` : "Price of another model"}
      description="In US dollars for a million tokens, from the next request on. Enter 0 for a model that is free."
      action="Save"
      onSubmit={save}
      onClose={onClose}
    >
      {!of && <TextField label="Model" hint="Its name, as the provider writes it." name="model" required />}
      <div className="grid grid-cols-2 gap-4">
        <DollarField label="Input" name="input" required defaultValue={price?.input} />
        <DollarField label="Output" name="output" required defaultValue={price?.output} />
        <DollarField label="Cached input" name="cachedInput" placeholder="As input" defaultValue={price?.cachedInput} />
        <DollarField label="Cache write" name="cacheWrite" placeholder="As input" defaultValue={price?.cacheWrite} />
      </div>
    </FormDialog>
  );
}
