import { Download, FolderOpen, FoldVertical, Keyboard, SlidersHorizontal } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { usePanel } from "@/components/files/panel-context.ts";
import { MoveDialog, placeItems } from "@/components/projects/place-items.tsx";
import { ProjectCrumb } from "@/components/projects/project-crumb.tsx";
import { ShareDialog, shareItem } from "@/components/sharing/share-item.tsx";
import { TopBar } from "@/components/shell/top-bar.tsx";
import { ChatTotal } from "@/components/spending/chat-total.tsx";
import { IconButton } from "@/components/ui/button.tsx";
import { Menu, type MenuItem } from "@/components/ui/menu.tsx";
import { overlayOnDemand } from "@/components/ui/overlay-on-demand.tsx";
import { chatsApi, type Session } from "@/lib/client/chat/session.ts";
import { compact } from "@/lib/client/chat/submit.ts";
import { shortcutsOpen } from "@/lib/client/shortcuts.ts";
import { useStore } from "@/lib/client/use-store.ts";
import { ContextMeter } from "./context-meter.tsx";

const OptionsDialog = overlayOnDemand(() => import("./options-dialog.tsx"));

export function ChatHeader({ session }: { session: Session }): ReactNode {
  const { title, turns, context, loaded, first, projectId, archived } = useStore(session.state);
  const [dialog, setDialog] = useState<"move" | "options" | "share">();
  const { branch, shown, show } = usePanel();
  const close = () => setDialog(undefined);

  useEffect(() => {
    document.title = title ? `${title} · Saywhen` : "Saywhen";
  }, [title]);

  const onceBegun: MenuItem[] = [
    ...(first ? [] : [shareItem(() => setDialog("share"))]),
    { label: "Files", icon: <FolderOpen />, onSelect: () => show({ view: "list" }) },
    { label: "Compact older turns", icon: <FoldVertical />, onSelect: () => compact(session) },
    ...(first ? [] : placeItems({ id: session.id, projectId, archived }, () => setDialog("move"))),
    { label: "Export as Markdown", icon: <Download />, download: chatsApi(session, "/export?format=markdown") },
    { label: "Export as JSON", icon: <Download />, download: chatsApi(session, "/export?format=json") },
  ];
  const items: MenuItem[] = [
    { label: "Instructions and options", icon: <SlidersHorizontal />, onSelect: () => setDialog("options") },
    ...(turns.length > 0 ? onceBegun : []),
    { label: "Keyboard shortcuts", icon: <Keyboard />, onSelect: () => shortcutsOpen.set(true) },
  ];

  return (
    <TopBar title={title || "Untitled chat"} hideTitle={!title} before={projectId && <ProjectCrumb id={projectId} />}>
      <div className="flex shrink-0 items-end max-sm:flex-col">
        {turns.length > 0 && !first && <ChatTotal session={session} />}
        {context && <ContextMeter {...context} />}
      </div>
      {Boolean(branch.value?.files.length) && (
        <IconButton
          label="Files"
          aria-expanded={Boolean(shown)}
          className="max-sm:hidden"
          onClick={() => show(shown ? undefined : { view: "list" })}
        >
          <FolderOpen />
        </IconButton>
      )}
      <Menu label="Chat menu" items={items} />
      {dialog === "options" && loaded && <OptionsDialog session={session} onClose={close} />}
      {dialog === "share" && <ShareDialog chatId={session.id} onClose={close} />}
      {dialog === "move" && <MoveDialog chatId={session.id} projectId={projectId} onClose={close} />}
    </TopBar>
  );
}
