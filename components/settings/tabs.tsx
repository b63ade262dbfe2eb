"use client";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";

type Viewer = { admin: boolean; accounts: boolean };

/** Each is a folder of `app/(app)/settings`. Without `isShown`, everyone has it. */
const TABS: { label: string; folder: string; isShown?(viewer: Viewer): boolean }[] = [
  { label: "Models", folder: "models" },
  { label: "General", folder: "general" },
  { label: "Notifications", folder: "notifications" },
  { label: "Memory", folder: "memory" },
  { label: "Tools", folder: "tools" },
  { label: "Usage", folder: "usage" },
  { label: "Sharing", folder: "sharing" },
  { label: "Data", folder: "data" },
  { label: "Account", folder: "account" },
  { label: "People", folder: "people", isShown: ({ admin, accounts }) => admin && accounts },
];

/** They wrap, because a tab that has to be scrolled to is not found. */
export function Tabs(viewer: Viewer): ReactNode {
  const path = usePathname();
  return (
    <nav aria-label="Settings" className="flex flex-wrap gap-1 border-b pb-3">
      {TABS.filter(({ isShown }) => isShown?.(viewer) ?? true).map(({ label, folder }) => {
        const href = `/settings/${folder}`;
        return (
          <Link
            key={folder}
            href={href}
            prefetch={false}
            aria-current={href === path ? "page" : undefined}
            className="flex h-9 items-center rounded-lg px-2.5 font-medium text-muted text-sm transition-colors hover:text-ink aria-[current=page]:bg-wash aria-[current=page]:text-ink"
          >
            {label}
          </Link>
        );
      })}
    </nav>
  );
}
