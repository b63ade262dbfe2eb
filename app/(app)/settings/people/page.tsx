import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { PeopleSettings } from "@/components/settings/people-settings.tsx";
import { GoToSignIn } from "@/components/shell/go-to-sign-in.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { currentUser } from "@/lib/server/current-user.ts";
import { currentServices } from "@/lib/server/services.ts";

export const metadata: Metadata = { title: "People" };

export default async function PeoplePage(): Promise<ReactNode> {
  const user = await currentUser();
  const { enabled, signup } = currentServices().settings.auth;
  if (!enabled) redirect("/settings/account");
  if (!user) return <GoToSignIn />;
  if (!user.admin) return <Notice>Only an administrator can add or remove people.</Notice>;
  const who =
    signup === "open" ? "Anyone who can open this site can create an account." : "Only the people you add can sign in.";
  return <PeopleSettings you={user.id} description={`${who} Each person sees only their own chats.`} />;
}
