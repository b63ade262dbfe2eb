"use client";
import { type FormEvent, type ReactNode, useEffect, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { TextField } from "@/components/ui/fields.tsx";
import { submitted } from "@/components/ui/form-dialog.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { api } from "@/lib/client/api.ts";
import { useAction } from "@/lib/client/use-action.ts";
import type { SignUp } from "@/lib/protocol/accounts.ts";
import { NewPasswordField } from "./password-field.tsx";

const WORDS = {
  first: {
    title: "Set up Saywhen",
    lead: "Create the first account. It becomes the administrator, and keeps any chats that are already here.",
    action: "Create the account",
  },
  new: { title: "Create an account", lead: undefined, action: "Create the account" },
  known: { title: "Sign in", lead: undefined, action: "Sign in" },
};

export function SignInForm({ signUp, next }: { signUp: SignUp; next: string }): ReactNode {
  const [visitor, setVisitor] = useState<keyof typeof WORDS>(signUp === "first" ? "first" : "known");
  const [interactive, setInteractive] = useState(false);
  const { busy, error, run, clear } = useAction();
  const { title, lead, action } = WORDS[visitor];
  const known = visitor === "known";
  useEffect(() => setInteractive(true), []);

  function submit(event: FormEvent<HTMLFormElement>): void {
    const body = submitted(event);
    run(async () => {
      await api(`/api/auth/${known ? "sign-in" : "sign-up"}/email`, { body });
      // A full load, so that nothing of an earlier person stays in this tab.
      location.replace(next);
    });
  }

  function changeSides(): void {
    setVisitor(known ? "new" : "known");
    clear();
  }

  return (
    <>
      <form
        method="post"
        onSubmit={submit}
        className="flex flex-col gap-4 rounded-2xl border bg-raised p-6 shadow-card"
      >
        <div>
          <h1 className="font-serif text-xl">{title}</h1>
          {lead && <p className="mt-1 text-muted text-sm">{lead}</p>}
        </div>
        {!known && <TextField label="Name" name="name" required maxLength={100} autoComplete="name" autoFocus />}
        <TextField label="Email" name="email" type="email" required autoComplete="username" autoFocus={known} />
        {known ? (
          <TextField label="Password" name="password" type="password" required autoComplete="current-password" />
        ) : (
          <NewPasswordField label="Password" name="password" />
        )}
        {error && <Notice tone="error">{error}</Notice>}
        <Button type="submit" variant="primary" className="mt-1" busy={busy} disabled={!interactive}>
          {action}
        </Button>
      </form>
      <div className="flex flex-col gap-1.5 text-balance text-center text-[0.8125rem] text-muted">
        {signUp === "open" && (
          <p>
            {known ? "New here? " : "Have an account? "}
            <button type="button" className="link" onClick={changeSides}>
              {known ? "Create an account" : "Sign in instead"}
            </button>
          </p>
        )}
        {known && (
          <p>
            {signUp === "closed" ? "No account, or forgot your password?" : "Forgot your password?"} Ask your
            administrator.
          </p>
        )}
      </div>
    </>
  );
}
