import type { Metadata } from "next";
import type { ReactNode } from "react";
import { GeneralSettings } from "@/components/settings/general-settings.tsx";

export const metadata: Metadata = { title: "General settings" };

export default function GeneralPage(): ReactNode {
  return <GeneralSettings />;
}
