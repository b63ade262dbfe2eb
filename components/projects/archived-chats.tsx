"use client";
import type { ReactNode } from "react";
import { TopBar } from "@/components/shell/top-bar.tsx";
import { FilteredChatRows } from "./chat-rows.tsx";

export function ArchivedChats(): ReactNode {
  return (
    <>
      <TopBar title="Archived chats" />
      <div className="relative min-h-0 grow overflow-y-auto">
        <div className="mx-auto flex max-w-2xl flex-col gap-3 px-2 pb-16 md:pt-4">
          <p className="px-2.5 text-muted text-sm">
            These chats are kept whole, and search finds them. To bring one back to the sidebar, choose Unarchive in its
            menu.
          </p>
          <FilteredChatRows label="Archived chats" filter={{ archived: "1" }} empty="No chat is archived." />
        </div>
      </div>
    </>
  );
}
