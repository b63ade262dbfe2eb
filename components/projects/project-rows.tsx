import { ChevronRight } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import { type ReactNode, useState } from "react";
import { Button, IconButton } from "@/components/ui/button.tsx";
import { cx } from "@/components/ui/cx.ts";
import { SIDEBAR_ROW } from "@/components/ui/sidebar-row.ts";
import { chatList } from "@/lib/client/chat-list.ts";
import { tryStorage } from "@/lib/client/drafts.ts";
import { projectPath, useCurrentChatId } from "@/lib/client/navigation.ts";
import { drawerOpen } from "@/lib/client/sidebar.ts";
import { useStore } from "@/lib/client/use-store.ts";
import type { ChatSummary } from "@/lib/protocol/chats.ts";
import type { ProjectSummary } from "@/lib/protocol/projects.ts";
import { ChatRows, FilteredChatRows } from "./chat-rows.tsx";
import { ProjectMenu } from "./project-menu.tsx";

const PROJECTS_AT_FIRST = 8;
const CHATS_AT_FIRST = 5;

/** This browser remembers it. */
function useUnfolded(projectId: string): [boolean, () => void] {
  const key = `saywhen:unfolded:${projectId}`;
  const [unfolded, setUnfolded] = useState(() => Boolean(tryStorage(() => localStorage.getItem(key))));
  function toggle(): void {
    tryStorage(() => (unfolded ? localStorage.removeItem(key) : localStorage.setItem(key, "1")));
    setUnfolded(!unfolded);
  }
  return [unfolded, toggle];
}

function ProjectRow({ project, inUse }: { project: ProjectSummary; inUse: ChatSummary[] }): ReactNode {
  const { id, name } = project;
  const [unfolded, toggle] = useUnfolded(id);
  const label = `Chats in ${name}`;
  return (
    <li>
      <div className="group relative flex items-center">
        <IconButton
          label={label}
          size="sm"
          aria-expanded={unfolded}
          className="absolute left-1 pointer-coarse:left-0"
          onClick={toggle}
        >
          <ChevronRight className={cx("transition-transform", unfolded && "rotate-90")} />
        </IconButton>
        <Link
          href={projectPath(id)}
          prefetch={false}
          title={name}
          aria-current={usePathname() === projectPath(id) ? "page" : undefined}
          onClick={() => drawerOpen.set(false)}
          className={cx(SIDEBAR_ROW, "pointer-coarse:pr-11! pr-9 pl-9 group-hover:bg-wash")}
        >
          <span dir="auto" className="truncate">
            {name}
          </span>
        </Link>
        <div className="absolute inset-y-0 right-1 flex items-center">
          <ProjectMenu
            project={project}
            label={`Options for the project ${name}`}
            size="sm"
            className="opacity-0 pointer-coarse:opacity-100 group-focus-within:opacity-100 group-hover:opacity-100 aria-expanded:opacity-100"
          />
        </div>
      </div>
      <div className="ml-4.5 border-l pl-2">
        {unfolded ? (
          <FilteredChatRows label={label} filter={{ projectId: id }} atFirst={CHATS_AT_FIRST} empty="No chats yet" />
        ) : (
          <ChatRows label={label} chats={inUse} />
        )}
      </div>
    </li>
  );
}

export default function ProjectRows({ projects }: { projects: ProjectSummary[] }): ReactNode {
  const [most, setMost] = useState(PROJECTS_AT_FIRST);
  const path = usePathname();
  const currentId = useCurrentChatId();
  // Neither folding nor a long list hides the open chat, or one that runs or waits, which needs its Stop.
  const inUse = useStore(chatList).chats.filter((chat) => !chat.pinned && (chat.active || chat.id === currentId));
  const inUseIn = (id: string): ChatSummary[] => inUse.filter(({ projectId }) => projectId === id);
  const shown = projects.filter(({ id }, at) => at < most || path === projectPath(id) || inUseIn(id).length > 0);
  return (
    <>
      <h2 className="px-2.5 pt-2 pb-1 font-medium text-muted text-xs">Projects</h2>
      <ul aria-label="Projects" className="flex flex-col gap-px">
        {shown.map((project) => (
          <ProjectRow key={project.id} project={project} inUse={inUseIn(project.id)} />
        ))}
      </ul>
      {shown.length < projects.length && (
        <Button variant="ghost" size="sm" onClick={() => setMost(Infinity)}>
          Show all projects
        </Button>
      )}
    </>
  );
}
