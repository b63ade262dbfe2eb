import { type ReactNode, type SubmitEvent, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { ConfirmDialog, Dialog, DialogActions } from "@/components/ui/dialog.tsx";
import { TextField } from "@/components/ui/fields.tsx";
import { changeChat, deleteChat } from "@/lib/client/chat-list.ts";
import { useCurrentChatId, useOpenChat } from "@/lib/client/navigation.ts";
import { toast } from "@/lib/client/toast.ts";
import { LONGEST_TITLE } from "@/lib/protocol/chats.ts";
import { messageOf } from "@/lib/protocol/errors.ts";

type Props = { id: string; title: string; active: boolean; onClose(): void };

export default function ChatDialog({ kind, ...props }: Props & { kind: "rename" | "delete" }): ReactNode {
  return kind === "rename" ? <RenameDialog {...props} /> : <DeleteDialog {...props} />;
}

function RenameDialog({ id, title, onClose }: Props): ReactNode {
  const [text, setText] = useState(title);
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();

  async function save(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    setBusy(true);
    await changeChat(id, { title: text.trim() }).then(onClose, (failure) => setError(messageOf(failure)));
    setBusy(false);
  }
  return (
    <Dialog title="Rename chat" onClose={onClose}>
      <form onSubmit={save} className="flex flex-col gap-4">
        <TextField
          label="Title"
          hideLabel
          dir="auto"
          value={text}
          error={error}
          maxLength={LONGEST_TITLE}
          onChange={(event) => setText(event.target.value)}
          onFocus={(event) => event.target.select()}
        />
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={busy} disabled={!text.trim()}>
            Rename
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}

function DeleteDialog({ id, title, active, onClose }: Props): ReactNode {
  const isOpen = useCurrentChatId() === id;
  const openChat = useOpenChat();

  async function confirm(): Promise<void> {
    await deleteChat(id);
    toast("Chat deleted");
    if (isOpen) openChat();
    // The row that had the focus is gone.
    else requestAnimationFrame(() => document.querySelector<HTMLElement>("nav li a")?.focus({ preventScroll: true }));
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
