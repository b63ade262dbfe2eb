"use client";
import { CalendarClock } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { SIDEBAR_ROW } from "@/components/ui/sidebar-row.ts";
import { drawerOpen } from "@/lib/client/sidebar.ts";

const PATH = "/schedules";

export function SchedulesLink(): ReactNode {
  return (
    <Link
      href={PATH}
      prefetch={false}
      aria-current={usePathname() === PATH ? "page" : undefined}
      className={SIDEBAR_ROW}
      onClick={() => drawerOpen.set(false)}
    >
      <CalendarClock />
      Schedules
    </Link>
  );
}
