import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ArchivedChats } from "@/components/projects/archived-chats.tsx";

export const metadata: Metadata = { title: "Archived chats" };

export default function ArchivedPage(): ReactNode {
  return <ArchivedChats />;
}
