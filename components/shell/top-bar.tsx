"use client";
import { SquarePen } from "lucide-react";
import type { ReactNode } from "react";
import { iconButtonClass } from "@/components/ui/button.tsx";
import { cx } from "@/components/ui/cx.ts";
import { SidebarToggle } from "../sidebar/sidebar-toggle.tsx";
import { ChatLink } from "../ui/chat-link.tsx";

const WITHOUT_SIDEBAR = "md:in-data-[sidebar=open]:hidden";

/** The first child of every page in the shell. It holds the page's heading, and the way to a hidden sidebar. */
export function TopBar({
  title,
  hideTitle,
  before,
  children,
}: {
  title: string;
  hideTitle?: boolean;
  /** What the page is a part of. */
  before?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <header className="flex h-13 shrink-0 items-center gap-1 px-2 md:pr-3 md:in-data-[sidebar=open]:pl-5">
      <SidebarToggle opens className={WITHOUT_SIDEBAR} />
      {before}
      <h1 dir="auto" className="mr-auto min-w-0 truncate font-medium text-sm">
        <span className={hideTitle ? "sr-only" : undefined}>{title}</span>
      </h1>
      {children}
      <ChatLink aria-label="New chat" title="New chat" className={cx(iconButtonClass(), WITHOUT_SIDEBAR)}>
        <SquarePen />
      </ChatLink>
    </header>
  );
}
