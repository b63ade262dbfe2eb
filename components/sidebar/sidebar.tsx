import { SquarePen } from "lucide-react";
import type { ReactNode } from "react";
import { SchedulesLink } from "@/components/schedules/schedules-link.tsx";
import { SearchButton } from "@/components/search/search-button.tsx";
import { cx } from "@/components/ui/cx.ts";
import { Wordmark } from "@/components/ui/marks.tsx";
import { WaitingRows } from "@/components/waiting/waiting-rows.tsx";
import { ChatLink } from "../ui/chat-link.tsx";
import { SIDEBAR_ROW } from "../ui/sidebar-row.ts";
import { SidebarChats } from "./sidebar-chats.tsx";
import { SidebarToggle } from "./sidebar-toggle.tsx";
import { UserMenu } from "./user-menu.tsx";

export function Sidebar({ userName }: { userName?: string }): ReactNode {
  return (
    <>
      <div className="flex h-13 shrink-0 items-center justify-between pr-2 pl-4.5">
        <Wordmark />
        <SidebarToggle opens={false} />
      </div>
      <div className="px-2 pb-2">
        {/* On a phone this link is in the top bar. */}
        <ChatLink className={cx(SIDEBAR_ROW, "font-medium max-md:hidden")}>
          <SquarePen />
          New chat
        </ChatLink>
        <SearchButton />
        <SchedulesLink />
      </div>
      <div className="relative min-h-0 grow overflow-y-auto px-2 pb-2">
        <SidebarChats />
      </div>
      <div className="flex flex-col border-t p-2">
        <WaitingRows />
        <UserMenu name={userName} />
      </div>
    </>
  );
}
