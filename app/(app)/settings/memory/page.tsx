import type { Metadata } from "next";
import type { ReactNode } from "react";
import { MemorySettings } from "@/components/memory/memory-settings.tsx";

export const metadata: Metadata = { title: "Memory" };

export default function MemoryPage(): ReactNode {
  return <MemorySettings />;
}
