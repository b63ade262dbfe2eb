"use client";
import { KeyRound, LogIn, Plus, Shield, ShieldOff, Trash2, UserCheck, UserX } from "lucide-react";
import { type ReactNode, useState } from "react";
import { NewPasswordField } from "@/components/auth/password-field.tsx";
import { Button } from "@/components/ui/button.tsx";
import { ConfirmDialog } from "@/components/ui/dialog.tsx";
import { TextField } from "@/components/ui/fields.tsx";
import { FormDialog } from "@/components/ui/form-dialog.tsx";
import { Badge, Card, Section } from "@/components/ui/layout.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { Menu, type MenuItem } from "@/components/ui/menu.tsx";
import { api } from "@/lib/client/api.ts";
import { toast, toastError } from "@/lib/client/toast.ts";
import type { Person, PersonChange, WaysIn } from "@/lib/protocol/accounts.ts";
import { useRemote } from "../../lib/client/use-remote.ts";
import { RowHead } from "./parts.tsx";

const HAND_OVER = "At least 8 characters. Saywhen sends no email, so give them the password yourself.";

function PersonRow({
  person,
  isYou,
  ways,
  onChange,
}: {
  person: Person;
  isYou: boolean;
  ways: WaysIn;
  onChange(): Promise<unknown>;
}): ReactNode {
  const { id, name, email, admin, first, suspended, ssoMayJoin } = person;
  const [dialog, setDialog] = useState<"password" | "sso" | "promote" | "suspend" | "remove">();
  const close = () => setDialog(undefined);
  const change = (body: PersonChange) => api(`/api/users/${id}`, { method: "PATCH", body }).then(onChange);

  const reset: MenuItem = { label: "Reset password", icon: <KeyRound />, onSelect: () => setDialog("password") };
  const role: MenuItem = admin
    ? {
        label: "Remove administrator rights",
        icon: <ShieldOff />,
        onSelect: () => change({ admin: false }).catch(toastError),
      }
    : { label: "Make an administrator", icon: <Shield />, onSelect: () => setDialog("promote") };
  const remove: MenuItem = { label: "Remove", icon: <Trash2 />, danger: true, onSelect: () => setDialog("remove") };
  const sso: MenuItem = { label: "Let SSO open this account", icon: <LogIn />, onSelect: () => setDialog("sso") };
  const access: MenuItem = suspended
    ? {
        label: "Lift the suspension",
        icon: <UserCheck />,
        onSelect: () => change({ suspended: false }).catch(toastError),
      }
    : { label: "Suspend", icon: <UserX />, onSelect: () => setDialog("suspend") };
  const items = [ways.password && reset, ways.sso && !ssoMayJoin && sso, !first && role, access, !first && remove];

  return (
    <div>
      <RowHead
        title={name}
        detail={email}
        badges={
          <>
            {isYou && <Badge tone="accent">You</Badge>}
            {admin && <Badge>Administrator</Badge>}
            {suspended && <Badge tone="warn">Suspended</Badge>}
          </>
        }
      >
        {!isYou && <Menu label={`More for ${name}`} size="sm" items={items.filter((item) => item !== false)} />}
      </RowHead>
      {dialog === "password" && (
        <FormDialog
          title={`Reset the password of ${name}`}
          description="They are signed out everywhere. Their API keys keep working."
          action="Reset"
          onSubmit={({ password }) => change({ password }).then(() => toast(`${name} has a new password.`))}
          onClose={close}
        >
          <NewPasswordField label="New password" name="password" hint={HAND_OVER} />
        </FormDialog>
      )}
      {dialog === "promote" && (
        <ConfirmDialog
          title={`Make ${name} an administrator?`}
          description="They can then change which models are connected, add tools that run programs on the server, and reset anyone’s password."
          action="Make an administrator"
          onConfirm={() => change({ admin: true })}
          onClose={close}
        />
      )}
      {dialog === "sso" && (
        <ConfirmDialog
          title={`Let SSO open the account of ${name}?`}
          description={`The next person whom your SSO provider verifies as ${email} gets this account, with its chats. Do this only if you know that the address belongs to ${name}.`}
          action="Allow"
          onConfirm={() => change({ ssoMayJoin: true }).then(() => toast(`${name} can now sign in with SSO.`))}
          onClose={close}
        />
      )}
      {dialog === "suspend" && (
        <ConfirmDialog
          title={`Suspend ${name}?`}
          description="Their running answers are stopped, their schedules pause, and they cannot sign in or use their API keys. Nothing is deleted, and you can lift it at any time."
          action="Suspend"
          onConfirm={() => change({ suspended: true })}
          onClose={close}
        />
      )}
      {dialog === "remove" && (
        <ConfirmDialog
          title={`Remove ${name}?`}
          description="Their running answers are stopped, and their chats, files and API keys are deleted. This cannot be undone."
          action="Remove"
          onConfirm={() => api(`/api/users/${id}`, { method: "DELETE" }).then(onChange)}
          onClose={close}
        />
      )}
    </div>
  );
}

type Props = { you?: string; ways: WaysIn; description: string };

/** Without `you`, accounts are off: nobody is signed in, and nobody can be added. */
export function PeopleSettings({ you, ways, description }: Props): ReactNode {
  const remote = useRemote<{ people: Person[] }>("/api/users");
  const [adding, setAdding] = useState(false);
  return (
    <Section
      title="People"
      description={description}
      action={
        you &&
        ways.password && (
          <Button onClick={() => setAdding(true)}>
            <Plus />
            Add a person
          </Button>
        )
      }
    >
      <Loaded remote={remote}>
        {({ people }) => (
          <Card>
            {people.map((person) => (
              <PersonRow
                key={person.id}
                person={person}
                isYou={person.id === you}
                ways={ways}
                onChange={remote.reload}
              />
            ))}
          </Card>
        )}
      </Loaded>
      {adding && (
        <FormDialog
          title="Add a person"
          action="Add"
          onSubmit={(body) => api("/api/users", { body }).then(remote.reload)}
          onClose={() => setAdding(false)}
        >
          <TextField label="Name" name="name" required maxLength={100} autoComplete="off" />
          <TextField label="Email" name="email" type="email" required autoComplete="off" />
          <NewPasswordField label="Password" name="password" hint={HAND_OVER} />
        </FormDialog>
      )}
    </Section>
  );
}
