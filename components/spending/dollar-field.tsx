import type { ComponentProps, ReactNode } from "react";
import { TextField } from "@/components/ui/fields.tsx";

/** What a `DollarField` holds. Empty is no amount, and 0 is one. */
export const dollarsIn = (typed?: string): number | undefined => (typed ? Number(typed) : undefined);

export function DollarField(props: ComponentProps<typeof TextField>): ReactNode {
  return <TextField type="number" inputMode="decimal" min={0} max={1_000_000} step="any" {...props} />;
}

/** `maxCost`, of a person or of a chat. */
export function MaxCostField(props: Pick<ComponentProps<"input">, "placeholder" | "defaultValue">): ReactNode {
  return (
    <DollarField
      label="Cost limit for one answer, in US dollars"
      hint="An answer that has cost this much pauses before its next step, and you can continue it. It needs a model with a price."
      name="maxCost"
      min={0.000001}
      {...props}
    />
  );
}
