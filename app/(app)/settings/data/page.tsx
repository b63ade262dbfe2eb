import type { Metadata } from "next";
import { DataSettings } from "@/components/data/data-settings.tsx";

export const metadata: Metadata = { title: "Your data" };

export default function DataPage() {
  return <DataSettings />;
}
