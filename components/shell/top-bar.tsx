"use client";
import { PanelLeft, SquarePen } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton, iconButtonClass } from "@/components/ui/button.tsx";
import { cx } from "@/components/ui/cx.ts";
import { drawerOpen } from "@/lib/client/navigation.ts";
import { ChatLink } from "./chat-link.tsx";

/** The first child of every page in the shell. It holds the page's heading, and on a phone the way to the sidebar. */
export function TopBar({ title, hideTitle, children }: { title: string; hideTitle?: boolean; children?: ReactNode }) {
  return (
    <header className="flex h-13 shrink-0 items-center gap-1 px-2 md:pr-3 md:pl-5">
      <IconButton label="Open the sidebar" className="md:hidden" onClick={() => drawerOpen.set(true)}>
        <PanelLeft />
      </IconButton>
      <h1 dir="auto" className="mr-auto min-w-0 truncate font-medium text-sm">
        <span className={hideTitle ? "sr-only" : undefined}>{title}</span>
      </h1>
      {children}
      <ChatLink aria-label="New chat" title="New chat" className={cx(iconButtonClass(), "md:hidden")}>
        <SquarePen />
      </ChatLink>
    </header>
  );
}
