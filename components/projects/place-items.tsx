import { Archive, ArchiveRestore, FolderInput } from "lucide-react";
import { refocusList } from "@/components/sidebar/refocus-list.ts";
import type { MenuItem } from "@/components/ui/menu.tsx";
import { overlayOnDemand } from "@/components/ui/overlay-on-demand.tsx";
import { archiveChat } from "@/lib/client/chat-list.ts";
import { toast, toastError } from "@/lib/client/toast.ts";

export const MoveDialog = overlayOnDemand(() => import("./move-dialog.tsx"));

type Chat = { id: string; projectId?: string; archived?: boolean };

async function toggleArchived({ id, archived }: Chat): Promise<void> {
  await archiveChat(id, !archived);
  refocusList();
  toast(archived ? "Chat unarchived" : "Chat archived. “Archived chats” is in the menu at the foot of the sidebar.");
}

/** The items of a chat's menu that say where it is kept. */
export const placeItems = (chat: Chat, onMove: () => void): MenuItem[] => [
  { label: chat.projectId ? "Change project" : "Move to a project", icon: <FolderInput />, onSelect: onMove },
  {
    label: chat.archived ? "Unarchive" : "Archive",
    icon: chat.archived ? <ArchiveRestore /> : <Archive />,
    onSelect: () => toggleArchived(chat).catch(toastError),
  },
];
