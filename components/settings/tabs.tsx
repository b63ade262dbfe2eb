"use client";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";

export function Tabs({ admin, accounts }: { admin: boolean; accounts: boolean }): ReactNode {
  const path = usePathname();
  const names = ["Models", "General", admin && "Tools", "Usage", "Data", "Account", admin && accounts && "People"];
  return (
    <nav aria-label="Settings" className="flex overflow-x-auto border-b max-sm:justify-between sm:gap-6">
      {names.map((name) => {
        if (!name) return null;
        const href = `/settings/${name.toLowerCase()}`;
        return (
          <Link
            key={name}
            href={href}
            prefetch={false}
            aria-current={href === path ? "page" : undefined}
            className="flex h-11 shrink-0 items-center border-transparent border-b-2 px-0.5 font-medium text-[0.8125rem] text-muted -outline-offset-2 transition-colors hover:text-ink aria-[current=page]:border-ink aria-[current=page]:text-ink sm:text-sm"
          >
            {name}
          </Link>
        );
      })}
    </nav>
  );
}
