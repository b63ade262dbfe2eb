"use client";
import { type ReactNode, useState } from "react";
import { NewPasswordField } from "@/components/auth/password-field.tsx";
import { SsoButton } from "@/components/auth/sso-button.tsx";
import { Button } from "@/components/ui/button.tsx";
import { TextField } from "@/components/ui/fields.tsx";
import { type Fields, FormDialog } from "@/components/ui/form-dialog.tsx";
import { Badge, Card, Section } from "@/components/ui/layout.tsx";
import { api } from "@/lib/client/api.ts";
import { signOut } from "@/lib/client/sign-out.ts";
import { toast, toastError } from "@/lib/client/toast.ts";
import type { Person, WaysIn } from "@/lib/protocol/accounts.ts";
import { Code, RowHead } from "./parts.tsx";

async function changePassword({ currentPassword, newPassword }: Fields): Promise<void> {
  await api("/api/auth/change-password", { body: { currentPassword, newPassword, revokeOtherSessions: true } });
  toast("Your password is changed.");
}

/** `ways` are those that the server offers, and `own` those that this person has set up. */
export function AccountSettings({ person, ways, own }: { person: Person; ways: WaysIn; own: WaysIn }): ReactNode {
  const [changing, setChanging] = useState(false);
  return (
    <Section title="Your account">
      <Card>
        <RowHead title={person.name} detail={person.email} badges={person.admin && <Badge>Administrator</Badge>}>
          <Button size="sm" onClick={() => signOut().catch(toastError)}>
            Sign out
          </Button>
        </RowHead>
        {ways.sso && (
          <RowHead
            title="Single sign-on"
            detail={
              own.sso ? "Connected." : `Connect it to sign in with SSO. Your address there must be ${person.email}.`
            }
          >
            {!own.sso && (
              <SsoButton size="sm" next="/settings/account" onProblem={(problem) => problem && toastError(problem)}>
                Connect
              </SsoButton>
            )}
          </RowHead>
        )}
        {ways.password && own.password && (
          <RowHead title="Password" detail="Changing it signs you out on your other devices.">
            <Button size="sm" aria-label="Change your password" onClick={() => setChanging(true)}>
              Change
            </Button>
          </RowHead>
        )}
      </Card>
      {changing && (
        <FormDialog
          title="Change your password"
          action="Change"
          onSubmit={changePassword}
          onClose={() => setChanging(false)}
        >
          <TextField
            label="Current password"
            name="currentPassword"
            type="password"
            required
            autoComplete="current-password"
          />
          <NewPasswordField label="New password" name="newPassword" />
          <input hidden readOnly autoComplete="username" value={person.email} />
        </FormDialog>
      )}
    </Section>
  );
}

export function AccountsOff(): ReactNode {
  return (
    <Section
      title="Accounts are off"
      description="Nobody has to sign in, so anyone who can open this site can read your chats and change these settings."
    >
      <Card>
        <p className="text-sm leading-relaxed">
          To share Saywhen with other people, start it with <Code>SAYWHEN_AUTH=on</Code>. Accounts also turn on when
          Saywhen is set up to be reached from other machines. The first account becomes the administrator, and keeps
          the chats that are here now.
        </p>
      </Card>
    </Section>
  );
}
