import { type ReactNode, useState } from "react";
import { EFFORT_NAMES } from "@/components/composer/effort-button.tsx";
import { OptionFields, optionsIn } from "@/components/composer/option-fields.tsx";
import { ModelSelect } from "@/components/settings/model-select.tsx";
import { Button } from "@/components/ui/button.tsx";
import { SelectField } from "@/components/ui/fields.tsx";
import { type Fields, FormDialog } from "@/components/ui/form-dialog.tsx";
import { Section } from "@/components/ui/layout.tsx";
import { useModelCatalog } from "@/lib/client/me.ts";
import { changeProject } from "@/lib/client/projects/project.ts";
import { inDollars } from "@/lib/client/spending/money.ts";
import type { Effort } from "@/lib/protocol/chat-options.ts";
import type { ModelChoice } from "@/lib/protocol/messages.ts";
import type { Project, ProjectOptions } from "@/lib/protocol/projects.ts";

function describe({ model, effort, temperature, maxOutputTokens, maxCost }: ProjectOptions): string {
  return [
    `New chats begin with ${model ? `the model “${model}”` : "your default model"}`,
    effort && `effort ${effort}`,
    temperature !== undefined && `temperature ${temperature}`,
    maxOutputTokens && `replies of at most ${maxOutputTokens.toLocaleString()} tokens`,
    maxCost && `at most ${inDollars(maxCost)} for an answer`,
  ]
    .filter(Boolean)
    .join(", ");
}

export function ModelSection({ project }: { project: Project }): ReactNode {
  const [changing, setChanging] = useState(false);
  return (
    <Section
      title="Model and options"
      description={<span className="wrap-anywhere">{describe(project.options)}.</span>}
      action={
        <Button aria-label="Change the model and options" onClick={() => setChanging(true)}>
          Change
        </Button>
      }
    >
      {changing && <ModelDialog project={project} onClose={() => setChanging(false)} />}
    </Section>
  );
}

function ModelDialog({ project: { id, options }, onClose }: { project: Project; onClose(): void }): ReactNode {
  const catalog = useModelCatalog();
  const [chosen, setChosen] = useState<ModelChoice | null>(options.provider || options.model ? options : null);
  const save = (fields: Fields): Promise<void> =>
    changeProject(id, {
      provider: chosen?.provider ?? null,
      model: chosen?.model ?? null,
      effort: (fields.effort as Effort) || null,
      ...optionsIn(fields),
    });

  return (
    <FormDialog
      title="Model and options"
      description="For new chats in this project. Each chat can change them for itself."
      action="Save"
      onSubmit={save}
      onClose={onClose}
    >
      <ModelSelect
        label="Model"
        hint={catalog.error}
        unchosen="Your default model"
        catalog={catalog.value}
        chosen={chosen}
        onChange={setChosen}
      />
      <SelectField
        label="Effort"
        hint="How much the model thinks before it answers."
        name="effort"
        defaultValue={options.effort}
      >
        <option value="">Model's default</option>
        {Object.entries(EFFORT_NAMES).map(([effort, name]) => (
          <option key={effort} value={effort}>
            {name}
          </option>
        ))}
      </SelectField>
      <OptionFields options={options} />
    </FormDialog>
  );
}
