import type { Metadata } from "next";
import type { ReactNode } from "react";
import { GoToSignIn } from "@/components/shell/go-to-sign-in.tsx";
import { UsageSettings } from "@/components/spending/usage-settings.tsx";
import { monthOf } from "@/lib/client/spending/months.ts";
import { currentUser } from "@/lib/server/current-user.ts";
import { currentServices } from "@/lib/server/services.ts";

export const metadata: Metadata = { title: "Usage" };

export default async function UsagePage(): Promise<ReactNode> {
  const user = await currentUser();
  if (!user) return <GoToSignIn />;
  const accounts = currentServices().settings.auth.enabled;
  return <UsageSettings thisMonth={monthOf(Date.now())} admin={user.admin} accounts={accounts} />;
}
