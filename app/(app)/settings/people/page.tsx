import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { InvitationSettings } from "@/components/settings/invitation-settings.tsx";
import { PeopleSettings } from "@/components/settings/people-settings.tsx";
import { GoToSignIn } from "@/components/shell/go-to-sign-in.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { currentUser } from "@/lib/server/current-user.ts";
import { currentServices, type Services } from "@/lib/server/services.ts";

export const metadata: Metadata = { title: "People" };

type AuthSettings = Services["settings"]["auth"];

function whoGetsIn({ passwords, signup, sso }: AuthSettings): string {
  if (passwords && signup === "open") return "Anyone who can open this site can create an account.";
  return sso
    ? "People get an account when they first sign in with SSO."
    : "Only the people you add or invite can sign in.";
}

function describeAccess(auth: AuthSettings): string {
  const roles = auth.sso?.adminGroups.length ? " Their groups set their role at each sign-in with SSO." : "";
  return `${whoGetsIn(auth)}${roles} Each person sees only their own chats.`;
}

export default async function PeoplePage(): Promise<ReactNode> {
  const user = await currentUser();
  const { accounts, settings } = currentServices();
  if (!settings.auth.enabled) redirect("/settings/account");
  if (!user) return <GoToSignIn />;
  if (!user.admin) return <Notice>Only an administrator can add or remove people.</Notice>;
  return (
    <>
      <PeopleSettings you={user.id} ways={accounts.ways} description={describeAccess(settings.auth)} />
      {accounts.ways.password && <InvitationSettings />}
    </>
  );
}
