import type { ReactNode } from "react";
import { FormDialog } from "@/components/ui/form-dialog.tsx";
import { createProject } from "@/lib/client/projects/project.ts";
import { NameField } from "./name-field.tsx";
import { useOpenProject } from "./use-open-project.ts";

export default function NewProjectDialog({ onClose }: { onClose(): void }): ReactNode {
  const openProject = useOpenProject();
  return (
    <FormDialog
      title="New project"
      description="A project keeps chats together. They share its instructions and files, and begin with its model."
      action="Create"
      onSubmit={async ({ name = "" }) => openProject((await createProject(name)).id)}
      onClose={onClose}
    >
      <NameField />
    </FormDialog>
  );
}
