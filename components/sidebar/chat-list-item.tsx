import { Braces, FileDown, Hand, Pencil, Pin, PinOff, Trash2 } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import { MoveDialog, placeItems } from "@/components/projects/place-items.tsx";
import { ShareDialog, shareItem } from "@/components/sharing/share-item.tsx";
import { IconButton } from "@/components/ui/button.tsx";
import { ChatLink } from "@/components/ui/chat-link.tsx";
import { cx } from "@/components/ui/cx.ts";
import { LiveMark, StopMark } from "@/components/ui/marks.tsx";
import { Menu, type MenuItem } from "@/components/ui/menu.tsx";
import { overlayOnDemand } from "@/components/ui/overlay-on-demand.tsx";
import { SIDEBAR_ROW } from "@/components/ui/sidebar-row.ts";
import { changeChat, chatUrl } from "@/lib/client/chat-list.ts";
import { chatPath } from "@/lib/client/navigation.ts";
import { stopChat } from "@/lib/client/tab-chats.ts";
import { toastError } from "@/lib/client/toast.ts";
import type { ChatSummary } from "@/lib/protocol/chats.ts";

const ChatDialog = overlayOnDemand(() => import("./chat-dialog.tsx"));

/** For when the control that had the focus is about to go, or has gone. */
function focusRow(id: string): void {
  document.querySelector<HTMLElement>(`nav a[href="${chatPath(id)}"]`)?.focus();
}

async function togglePin({ id, pinned }: ChatSummary): Promise<void> {
  await changeChat(id, { pinned: !pinned });
  requestAnimationFrame(() => document.activeElement === document.body && focusRow(id));
}

type Props = { chat: ChatSummary; current: boolean; runsHere: boolean };

export const ChatListItem = memo(function ChatListItem({ chat, current, runsHere }: Props): ReactNode {
  const [dialog, setDialog] = useState<"rename" | "move" | "share" | "delete">();
  const status = runsHere ? "running" : chat.active?.status;
  const title = chat.title || "Untitled chat";
  const items: MenuItem[] = [
    { label: "Rename", icon: <Pencil />, onSelect: () => setDialog("rename") },
    {
      label: chat.pinned ? "Unpin" : "Pin",
      icon: chat.pinned ? <PinOff /> : <Pin />,
      onSelect: () => togglePin(chat).catch(toastError),
    },
    shareItem(() => setDialog("share")),
    ...placeItems(chat, () => setDialog("move")),
    { label: "Export as Markdown", icon: <FileDown />, download: `${chatUrl(chat.id)}/export?format=markdown` },
    { label: "Export as JSON", icon: <Braces />, download: `${chatUrl(chat.id)}/export?format=json` },
    { label: "Delete", icon: <Trash2 />, danger: true, onSelect: () => setDialog("delete") },
  ];

  function stop(): void {
    focusRow(chat.id);
    stopChat(chat.id).catch(toastError);
  }

  return (
    <li className="group relative">
      <ChatLink
        chatId={chat.id}
        title={title}
        aria-current={current ? "page" : undefined}
        className={cx(
          SIDEBAR_ROW,
          "group-hover:bg-wash group-has-aria-expanded:bg-wash",
          // The title gives way to the menu's button only while that shows.
          status
            ? "pointer-coarse:pr-20! pr-9 group-focus-within:pr-16 group-hover:pr-16 group-has-aria-expanded:pr-16"
            : "pointer-coarse:pr-11! group-focus-within:pr-9 group-hover:pr-9 group-has-aria-expanded:pr-9",
        )}
      >
        {status === "running" && <LiveMark className="mx-0.75" />}
        {status === "blocked" && <Hand className="text-warn" />}
        <span dir="auto" className="truncate">
          {title}
        </span>
        {status && <span className="sr-only">{status === "running" ? "(running)" : "(waiting for your answer)"}</span>}
      </ChatLink>
      <div className="absolute inset-y-0 right-1 flex items-center">
        <Menu
          label={`Options for ${title}`}
          size="sm"
          items={items}
          className="opacity-0 pointer-coarse:opacity-100 group-focus-within:opacity-100 group-hover:opacity-100 aria-expanded:opacity-100"
        />
        {status && (
          <IconButton label={`Stop “${title}”`} size="sm" onClick={stop}>
            <StopMark className="text-stop" />
          </IconButton>
        )}
      </div>
      {dialog === "move" && (
        <MoveDialog chatId={chat.id} projectId={chat.projectId} onClose={() => setDialog(undefined)} />
      )}
      {dialog === "share" && <ShareDialog chatId={chat.id} onClose={() => setDialog(undefined)} />}
      {(dialog === "rename" || dialog === "delete") && (
        <ChatDialog
          kind={dialog}
          id={chat.id}
          title={title}
          active={status !== undefined}
          onClose={() => setDialog(undefined)}
        />
      )}
    </li>
  );
});
