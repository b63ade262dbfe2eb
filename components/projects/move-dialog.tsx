import { type ReactNode, useState } from "react";
import { refocusList } from "@/components/sidebar/refocus-list.ts";
import { SelectField } from "@/components/ui/fields.tsx";
import { type Fields, FormDialog } from "@/components/ui/form-dialog.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { moveChat } from "@/lib/client/chat-list.ts";
import { createProject } from "@/lib/client/projects/project.ts";
import { useProjects } from "@/lib/client/projects/project-list.ts";
import { toast } from "@/lib/client/toast.ts";
import { NameField } from "./name-field.tsx";

/** No id has a space. */
const NEW_PROJECT = "new project";

type Props = { chatId: string; projectId?: string; onClose(): void };

export default function MoveDialog({ chatId, projectId, onClose }: Props): ReactNode {
  const { value, error } = useProjects();
  const projects = value?.projects ?? [];
  const [picked, setPicked] = useState<string>();
  const chosen = picked ?? projectId ?? projects[0]?.id ?? NEW_PROJECT;

  async function move({ name = "" }: Fields): Promise<void> {
    const project = chosen === NEW_PROJECT ? await createProject(name) : projects.find(({ id }) => id === chosen);
    // If the move fails, trying again must not make a second project.
    setPicked(project?.id ?? "");
    await moveChat(chatId, project?.id);
    refocusList();
    toast(project ? `Moved to “${project.name}”` : "The chat is in no project now");
  }

  return (
    <FormDialog
      title="Move this chat"
      description="From its next message on, it has that project's instructions and files. Its model stays as it is."
      action="Move"
      onSubmit={move}
      onClose={onClose}
    >
      {error && !value && <Notice tone="error">{error}</Notice>}
      <SelectField label="Project" value={chosen} onChange={({ target }) => setPicked(target.value)}>
        {projectId && <option value="">No project</option>}
        {projects.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
        <option value={NEW_PROJECT}>A new project…</option>
      </SelectField>
      {chosen === NEW_PROJECT && <NameField />}
    </FormDialog>
  );
}
