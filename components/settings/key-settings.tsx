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
import type { ApiKey } from "@/lib/protocol/accounts.ts";
import { useRemote } from "../../lib/client/use-remote.ts";
import { Code, RowHead } from "./parts.tsx";
import { ShownOnce } from "./shown-once.tsx";

const day = (moment: string): string => new Date(moment).toLocaleDateString(undefined, { dateStyle: "medium" });
const detailOf = ({ ending, createdAt, usedAt }: ApiKey): string =>
  `Ends in ${ending} · made ${day(createdAt)} · ${usedAt ? `last used ${day(usedAt)}` : "never used"}`;

function NewKey({ secret }: { secret: string }): ReactNode {
  return (
    <ShownOnce title="Copy your key now. It is not shown again." secret={secret} copyLabel="Copy the key">
      For the <Code>saywhen</Code> command, set <Code>SAYWHEN_API_KEY</Code> to it. Other programs send it in the header{" "}
      <Code>Authorization: Bearer …</Code>
    </ShownOnce>
  );
}

export function KeySettings(): ReactNode {
  const remote = useRemote<{ keys: ApiKey[] }>("/api/keys");
  const [naming, setNaming] = useState(false);
  const [made, setMade] = useState<ApiKey & { key: string }>();
  const [revoking, setRevoking] = useState<ApiKey>();

  async function create(body: Fields): Promise<void> {
    setMade(await api("/api/keys", { body }));
    await remote.reload();
  }

  async function revoke({ id }: ApiKey): Promise<void> {
    await api(`/api/keys/${id}`, { method: "DELETE" });
    if (made?.id === id) setMade(undefined);
    await remote.reload();
  }

  return (
    <Section
      title="API keys"
      description="A key lets a program, such as the saywhen command, use your account. It can do everything that you can."
      action={
        <Button onClick={() => setNaming(true)}>
          <Plus />
          Make a key
        </Button>
      }
    >
      {made && <NewKey secret={made.key} />}
      <Loaded remote={remote}>
        {({ keys }) => (
          <Card>
            {keys.length === 0 && (
              <EmptyState title="No keys yet">
                Make one for each program, so that revoking a key stops only that program.
              </EmptyState>
            )}
            {keys.map((key) => (
              <RowHead key={key.id} title={key.name} detail={detailOf(key)}>
                <Button size="sm" aria-label={`Revoke ${key.name}`} onClick={() => setRevoking(key)}>
                  Revoke
                </Button>
              </RowHead>
            ))}
          </Card>
        )}
      </Loaded>
      {naming && (
        <FormDialog title="Make an API key" action="Make the key" onSubmit={create} onClose={() => setNaming(false)}>
          <TextField
            label="Name"
            name="name"
            required
            maxLength={100}
            autoComplete="off"
            hint="So that you can tell your keys apart, such as “Laptop”."
          />
        </FormDialog>
      )}
      {revoking && (
        <ConfirmDialog
          title={`Revoke ${revoking.name}?`}
          description="Programs that use this key stop working. This cannot be undone."
          action="Revoke"
          onConfirm={() => revoke(revoking)}
          onClose={() => setRevoking(undefined)}
        />
      )}
    </Section>
  );
}
