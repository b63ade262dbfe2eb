import type { Metadata } from "next";
import type { ReactNode } from "react";
import { DataSettings } from "@/components/data/data-settings.tsx";

export const metadata: Metadata = { title: "Your data" };

export default function DataPage(): ReactNode {
  return <DataSettings />;
}
