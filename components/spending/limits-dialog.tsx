import { type ReactNode, useState } from "react";
import { SelectField } from "@/components/ui/fields.tsx";
import { type Fields, FormDialog } from "@/components/ui/form-dialog.tsx";
import { plural } from "@/lib/client/format.ts";
import { inDollars } from "@/lib/client/spending/money.ts";
import type { Limits, LimitsChange, PriceList } from "@/lib/protocol/spending.ts";
import { DollarField, dollarsIn } from "./dollar-field.tsx";
import { ModelChecklist } from "./model-checklist.tsx";

export const describeBudget = ({ monthlyBudget }: Limits): string =>
  typeof monthlyBudget === "number" ? `${inDollars(monthlyBudget)} a month` : "No spending limit";

export const describeModels = ({ models }: Limits): string => (models ? plural(models.length, "model") : "All models");

type Source = "default" | "none" | "own";

type Props = {
  title: string;
  limits: Limits;
  /** What holds where `limits` is silent. Only a member has them. */
  defaults?: Limits;
  models: PriceList["models"];
  onSave(change: LimitsChange): Promise<unknown>;
  onClose(): void;
};

export function LimitsDialog({ title, limits, defaults, models, onSave, onClose }: Props): ReactNode {
  function sourceOf(limit: unknown): Source {
    if (limit === undefined) return defaults ? "default" : "none";
    return limit === null ? "none" : "own";
  }
  const [budgetSource, setBudgetSource] = useState(sourceOf(limits.monthlyBudget));
  const [modelsSource, setModelsSource] = useState(sourceOf(limits.models));
  const [chosen, setChosen] = useState(limits.models ?? defaults?.models ?? []);

  const save = ({ budget }: Fields): Promise<unknown> =>
    onSave({
      monthlyBudget: ({ default: "default", none: null, own: dollarsIn(budget) } as const)[budgetSource],
      models: ({ default: "default", none: null, own: chosen } as const)[modelsSource],
    });

  return (
    <FormDialog title={title} action="Save" onSubmit={save} onClose={onClose}>
      <SelectField
        label="Budget"
        value={budgetSource}
        onChange={({ target }) => setBudgetSource(target.value as Source)}
      >
        {defaults && <option value="default">Default: {describeBudget(defaults)}</option>}
        <option value="none">No spending limit</option>
        <option value="own">A monthly amount</option>
      </SelectField>
      {budgetSource === "own" && (
        <DollarField
          label="US dollars a month"
          hint="A warning shows at 80%. At the end, running answers are cut. Only models with a price can be used."
          name="budget"
          required
          defaultValue={limits.monthlyBudget ?? undefined}
        />
      )}
      <SelectField
        label="Models"
        value={modelsSource}
        onChange={({ target }) => setModelsSource(target.value as Source)}
      >
        {defaults && <option value="default">Default: {describeModels(defaults)}</option>}
        <option value="none">All models</option>
        <option value="own">Only some models</option>
      </SelectField>
      {modelsSource === "own" && <ModelChecklist models={models} chosen={chosen} onChange={setChosen} />}
    </FormDialog>
  );
}
