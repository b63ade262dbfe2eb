import { type ReactNode, useState } from "react";
import { ModelSelect } from "@/components/settings/model-select.tsx";
import { Disclosure } from "@/components/settings/parts.tsx";
import { dollarsIn, MaxCostField } from "@/components/spending/dollar-field.tsx";
import { SelectField, TextArea } from "@/components/ui/fields.tsx";
import { type Fields, FormDialog } from "@/components/ui/form-dialog.tsx";
import { api } from "@/lib/client/api.ts";
import { useModelCatalog } from "@/lib/client/me.ts";
import { useKeptText } from "@/lib/client/use-kept-text.ts";
import { useRemote } from "@/lib/client/use-remote.ts";
import type { ModelChoice } from "@/lib/protocol/messages.ts";
import type { ProjectList } from "@/lib/protocol/projects.ts";
import { LONGEST_SCHEDULE_TEXT } from "@/lib/protocol/schedule-limits.ts";
import type { Schedule, ScheduleChanges } from "@/lib/protocol/schedules.ts";
import { AllowedTools } from "./allowed-tools.tsx";
import { timesOf, WhenFields, whenOf } from "./when-fields.tsx";

function ProjectSelect({ chosen, onChange }: { chosen: string; onChange(id: string): void }): ReactNode {
  const projects = useRemote<ProjectList>("/api/projects").value?.projects;
  const isListed = projects?.some(({ id }) => id === chosen);
  return (
    <SelectField label="Project" value={chosen} onChange={({ target }) => onChange(target.value)}>
      <option value="">None</option>
      {chosen && !isListed && <option value={chosen}>{projects ? "A deleted project" : "Its project"}</option>}
      {projects?.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </SelectField>
  );
}

const modelOf = ({ provider, model }: ModelChoice = {}): ModelChoice | null =>
  provider || model ? { provider, model } : null;

/** Without `schedule`, it makes a new one. */
type Props = { schedule?: Schedule; reload(): Promise<unknown>; onClose(): void };

export function ScheduleDialog({ schedule, reload, onClose }: Props): ReactNode {
  const [typed, setTyped] = useKeptText(`${schedule?.id ?? "new"}#schedule`);
  const [firstWhen] = useState(() => whenOf(schedule));
  const [when, setWhen] = useState(firstWhen);
  const [projectId, setProjectId] = useState(schedule?.projectId ?? "");
  const [model, setModel] = useState(modelOf(schedule));
  // Unless they are changed here they are not sent, which could bring back one that has been revoked meanwhile.
  const [allowedTools, setAllowedTools] = useState<string[]>();
  const text = typed ?? schedule?.text ?? "";

  async function save({ maxCost }: Fields): Promise<void> {
    const body: ScheduleChanges = {
      text,
      // The field has no seconds, so sending an untouched time could move it.
      ...((!schedule || when !== firstWhen) && timesOf(when)),
      projectId: projectId || null,
      provider: model?.provider ?? null,
      model: model?.model ?? null,
      allowedTools,
      maxCost: dollarsIn(maxCost) ?? null,
    };
    await (schedule
      ? api(`/api/schedules/${schedule.id}`, { method: "PATCH", body })
      : api("/api/schedules", { body }));
    await reload();
  }

  function close(): void {
    setTyped(undefined);
    onClose();
  }

  return (
    <FormDialog title={schedule ? "Edit the schedule" : "New schedule"} action="Save" onSubmit={save} onClose={close}>
      <TextArea
        label="Message"
        hint="Each run begins a new chat with it."
        dir="auto"
        rows={3}
        required
        maxLength={LONGEST_SCHEDULE_TEXT}
        value={text}
        onChange={({ target }) => setTyped(target.value)}
      />
      <WhenFields when={when} onChange={setWhen} />
      <Disclosure summary="Project, model, tools and cost limit">
        <ProjectSelect chosen={projectId} onChange={setProjectId} />
        <ModelSelect
          label="Model"
          unchosen="As for a new chat"
          catalog={useModelCatalog().value}
          chosen={model}
          onChange={setModel}
        />
        <AllowedTools chosen={allowedTools ?? schedule?.allowedTools ?? []} onChange={setAllowedTools} />
        <MaxCostField placeholder="As for a new chat" defaultValue={schedule?.maxCost} />
      </Disclosure>
    </FormDialog>
  );
}
