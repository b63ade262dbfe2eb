import { Settings2, SquarePen } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { SearchButton } from "@/components/search/search-button.tsx";
import { ChatList } from "@/components/sidebar/chat-list.tsx";
import { cx } from "@/components/ui/cx.ts";
import { Wordmark } from "@/components/ui/marks.tsx";
import { ThemePicker } from "@/components/ui/theme-picker.tsx";
import { drawerOpen } from "@/lib/client/sidebar.ts";
import { ChatLink } from "../ui/chat-link.tsx";
import { SIDEBAR_ROW } from "../ui/sidebar-row.ts";
import { SidebarToggle } from "./sidebar-toggle.tsx";

const close = (): void => drawerOpen.set(false);

export function Sidebar(): ReactNode {
  const inSettings = usePathname().startsWith("/settings");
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
      </div>
      <div className="relative min-h-0 grow overflow-y-auto px-2 pb-2">
        <ChatList />
      </div>
      <div className="flex items-center gap-1 border-t p-2">
        <Link
          href="/settings"
          prefetch={false}
          aria-current={inSettings ? "page" : undefined}
          onClick={close}
          className={SIDEBAR_ROW}
        >
          <Settings2 />
          Settings
        </Link>
        <ThemePicker />
      </div>
    </>
  );
}
