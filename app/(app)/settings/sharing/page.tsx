import type { Metadata } from "next";
import type { ReactNode } from "react";
import { SharingSettings } from "@/components/sharing/sharing-settings.tsx";
import { currentUser } from "@/lib/server/current-user.ts";

export const metadata: Metadata = { title: "Sharing" };

export default async function SharingPage(): Promise<ReactNode> {
  return <SharingSettings admin={(await currentUser())?.admin ?? false} />;
}
