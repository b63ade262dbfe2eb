import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Schedules } from "@/components/schedules/schedules.tsx";
import { TopBar } from "@/components/shell/top-bar.tsx";

export const metadata: Metadata = { title: "Schedules" };

export default function SchedulesPage(): ReactNode {
  return (
    <>
      <TopBar title="Schedules" />
      <div className="relative min-h-0 grow overflow-y-auto md:[scrollbar-gutter:stable]">
        <div className="mx-auto max-w-2xl px-4 pb-16 md:pt-4">
          <Schedules />
        </div>
      </div>
    </>
  );
}
