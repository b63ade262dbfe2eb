import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ModelSettings } from "@/components/settings/model-settings.tsx";
import { currentUser } from "@/lib/server/current-user.ts";

export const metadata: Metadata = { title: "Models" };

export default async function ModelsPage(): Promise<ReactNode> {
  return <ModelSettings admin={(await currentUser())?.admin ?? false} />;
}
