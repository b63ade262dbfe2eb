import { Pencil, Trash2 } from "lucide-react";
import { usePathname } from "next/navigation";
import { type ComponentProps, type ReactNode, useState } from "react";
import { refocusList } from "@/components/sidebar/refocus-list.ts";
import { ConfirmDialog } from "@/components/ui/dialog.tsx";
import { FormDialog } from "@/components/ui/form-dialog.tsx";
import { Menu, type MenuItem } from "@/components/ui/menu.tsx";
import { projectPath, useOpenChat } from "@/lib/client/navigation.ts";
import { changeProject, deleteProject } from "@/lib/client/projects/project.ts";
import { toast } from "@/lib/client/toast.ts";
import type { ProjectSummary } from "@/lib/protocol/projects.ts";
import { NameField } from "./name-field.tsx";

type Props = { project: ProjectSummary } & Omit<ComponentProps<typeof Menu>, "items">;

export function ProjectMenu({ project: { id, name }, ...button }: Props): ReactNode {
  const [dialog, setDialog] = useState<"rename" | "delete">();
  const isOpen = usePathname() === projectPath(id);
  const openChat = useOpenChat();
  const close = () => setDialog(undefined);
  const items: MenuItem[] = [
    { label: "Rename", icon: <Pencil />, onSelect: () => setDialog("rename") },
    { label: "Delete", icon: <Trash2 />, danger: true, onSelect: () => setDialog("delete") },
  ];

  async function remove(): Promise<void> {
    await deleteProject(id);
    toast("Project deleted. Its chats are kept.");
    if (isOpen) openChat();
    else refocusList();
  }

  return (
    <>
      <Menu items={items} {...button} />
      {dialog === "rename" && (
        <FormDialog
          title="Rename project"
          action="Rename"
          onSubmit={({ name }) => changeProject(id, { name })}
          onClose={close}
        >
          <NameField name={name} />
        </FormDialog>
      )}
      {dialog === "delete" && (
        <ConfirmDialog
          title="Delete this project?"
          description={`“${name}” will be deleted with its instructions and files. This cannot be undone. Its chats are kept, and move to your other chats.`}
          action="Delete"
          onConfirm={remove}
          onClose={close}
        />
      )}
    </>
  );
}
