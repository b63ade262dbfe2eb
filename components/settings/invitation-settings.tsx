"use client";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { ConfirmDialog } from "@/components/ui/dialog.tsx";
import { TextField } from "@/components/ui/fields.tsx";
import { type Fields, FormDialog } from "@/components/ui/form-dialog.tsx";
import { Card, Section } from "@/components/ui/layout.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { EmptyState } from "@/components/ui/states.tsx";
import { api } from "@/lib/client/api.ts";
import { useRemote } from "@/lib/client/use-remote.ts";
import type { Invitation } from "@/lib/protocol/accounts.ts";
import { RowHead } from "./parts.tsx";
import { ShownOnce } from "./shown-once.tsx";

function detailOf({ expiresAt }: Invitation): string {
  const end = new Date(expiresAt);
  const when = end.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return end.getTime() > Date.now() ? `Good until ${when}` : `Expired ${when}`;
}

export function InvitationSettings(): ReactNode {
  const remote = useRemote<{ invitations: Invitation[] }>("/api/invitations");
  const [inviting, setInviting] = useState(false);
  const [made, setMade] = useState<Invitation & { url: string }>();
  const [revoking, setRevoking] = useState<Invitation>();

  async function create(body: Fields): Promise<void> {
    setMade(await api("/api/invitations", { body }));
    await remote.reload();
  }

  async function revoke({ id }: Invitation): Promise<void> {
    await api(`/api/invitations/${id}`, { method: "DELETE" }).finally(remote.reload);
    if (made?.id === id) setMade(undefined);
  }

  return (
    <Section
      title="Invitations"
      description="With a link, someone makes their own account and chooses their password. It is good once, and for a week."
      action={
        <Button onClick={() => setInviting(true)}>
          <Plus />
          Invite
        </Button>
      }
    >
      {made && (
        <ShownOnce title="Copy the link now. It is not shown again." secret={made.url} copyLabel="Copy the link">
          Saywhen sends no email, so send it to {made.email} yourself.
        </ShownOnce>
      )}
      <Loaded remote={remote}>
        {({ invitations }) => (
          <Card>
            {invitations.length === 0 && <EmptyState title="No open invitations" />}
            {invitations.map((each) => (
              <RowHead key={each.id} title={each.email} detail={detailOf(each)}>
                <Button
                  size="sm"
                  aria-label={`Revoke the invitation of ${each.email}`}
                  onClick={() => setRevoking(each)}
                >
                  Revoke
                </Button>
              </RowHead>
            ))}
          </Card>
        )}
      </Loaded>
      {inviting && (
        <FormDialog title="Invite someone" action="Make the link" onSubmit={create} onClose={() => setInviting(false)}>
          <TextField
            label="Email"
            name="email"
            type="email"
            required
            autoComplete="off"
            hint="They will sign in with this address. An earlier link for it stops working."
          />
        </FormDialog>
      )}
      {revoking && (
        <ConfirmDialog
          title={`Revoke the invitation of ${revoking.email}?`}
          description="Its link stops working."
          action="Revoke"
          onConfirm={() => revoke(revoking)}
          onClose={() => setRevoking(undefined)}
        />
      )}
    </Section>
  );
}
