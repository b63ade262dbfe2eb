import type { ReactNode } from "react";
import { ConfirmDialog } from "@/components/ui/dialog.tsx";
import { TextField } from "@/components/ui/fields.tsx";
import { type Fields, FormDialog } from "@/components/ui/form-dialog.tsx";
import { changeChat, deleteChat } from "@/lib/client/chat-list.ts";
import { useCurrentChatId, useOpenChat } from "@/lib/client/navigation.ts";
import { toast } from "@/lib/client/toast.ts";
import { LONGEST_TITLE } from "@/lib/protocol/chats.ts";
import { refocusList } from "./refocus-list.ts";

type Props = { id: string; title: string; active: boolean; onClose(): void };

export default function ChatDialog({ kind, ...props }: Props & { kind: "rename" | "delete" }): ReactNode {
  return kind === "rename" ? <RenameDialog {...props} /> : <DeleteDialog {...props} />;
}

function RenameDialog({ id, title, onClose }: Props): ReactNode {
  const rename = ({ title = "" }: Fields) => changeChat(id, { title: title.trim() });
  return (
    <FormDialog title="Rename chat" action="Rename" onSubmit={rename} onClose={onClose}>
      <TextField
        label="Title"
        hideLabel
        name="title"
        dir="auto"
        required
        pattern=".*\S.*"
        title="A title needs more than spaces."
        autoComplete="off"
        defaultValue={title}
        maxLength={LONGEST_TITLE}
        onFocus={(event) => event.target.select()}
      />
    </FormDialog>
  );
}

function DeleteDialog({ id, title, active, onClose }: Props): ReactNode {
  const isOpen = useCurrentChatId() === id;
  const openChat = useOpenChat();

  async function confirm(): Promise<void> {
    await deleteChat(id);
    toast("Chat deleted");
    if (isOpen) openChat();
    else refocusList();
  }
  return (
    <ConfirmDialog
      title="Delete this chat?"
      description={`“${title}” will be ${active ? "stopped, and then " : ""}deleted with all its branches and files. This cannot be undone.`}
      action="Delete"
      onConfirm={confirm}
      onClose={onClose}
    />
  );
}
