import { Settings2, SquarePen, X } from "lucide-react";
import Link from "next/link";
import { SearchButton } from "@/components/search/search-button.tsx";
import { ChatList } from "@/components/sidebar/chat-list.tsx";
import { IconButton } from "@/components/ui/button.tsx";
import { cx } from "@/components/ui/cx.ts";
import { Wordmark } from "@/components/ui/marks.tsx";
import { ThemePicker } from "@/components/ui/theme-picker.tsx";
import { drawerOpen } from "@/lib/client/navigation.ts";
import { ChatLink } from "./chat-link.tsx";
import { SIDEBAR_ROW } from "./sidebar-row.ts";

const close = () => drawerOpen.set(false);

export function Sidebar() {
  return (
    <>
      <div className="flex h-13 shrink-0 items-center justify-between pr-2 pl-4.5">
        <Wordmark />
        <IconButton label="Close the sidebar" className="md:hidden" onClick={close}>
          <X />
        </IconButton>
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
        <Link href="/settings" prefetch={false} onClick={close} className={SIDEBAR_ROW}>
          <Settings2 />
          Settings
        </Link>
        <ThemePicker />
      </div>
    </>
  );
}
