import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AccountSettings, AccountsOff } from "@/components/settings/account-settings.tsx";
import { KeySettings } from "@/components/settings/key-settings.tsx";
import { PeopleSettings } from "@/components/settings/people-settings.tsx";
import { GoToSignIn } from "@/components/shell/go-to-sign-in.tsx";
import { currentUser } from "@/lib/server/current-user.ts";
import { currentServices } from "@/lib/server/services.ts";

export const metadata: Metadata = { title: "Account" };

export default async function AccountPage(): Promise<ReactNode> {
  const user = await currentUser();
  const { settings, accounts } = currentServices();
  const person = user && (await accounts.people.find(user.id));
  if (!settings.auth.enabled) {
    return (
      <>
        <AccountsOff />
        {person && (
          <PeopleSettings
            ways={accounts.ways}
            description="These people can sign in again once accounts are turned back on."
          />
        )}
      </>
    );
  }
  if (!person) return <GoToSignIn />;
  return (
    <>
      <AccountSettings person={person} ways={accounts.ways} own={await accounts.people.waysIn(person.id)} />
      <KeySettings />
    </>
  );
}
