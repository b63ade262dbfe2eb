"use client";
import { type FormEvent, type ReactNode, useEffect, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { TextField } from "@/components/ui/fields.tsx";
import { submitted } from "@/components/ui/form-dialog.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { api } from "@/lib/client/api.ts";
import { useAction } from "@/lib/client/use-action.ts";
import type { SignUp, WaysIn } from "@/lib/protocol/accounts.ts";
import { NewPasswordField } from "./password-field.tsx";
import { SsoButton } from "./sso-button.tsx";

const WORDS = {
  first: {
    title: "Set up Saywhen",
    lead: "The first account becomes the administrator, and keeps any chats that are already here.",
  },
  invited: { title: "You are invited", lead: "Choose your name and a password." },
  new: { title: "Create an account", lead: undefined },
  known: { title: "Sign in", lead: undefined },
};

export type OpenInvitation = { token: string; email: string };
type FormProps = { known: boolean; focused: boolean; next: string; invitation?: OpenInvitation };

function PasswordForm({ known, focused, next, invitation }: FormProps): ReactNode {
  const [interactive, setInteractive] = useState(false);
  const { busy, error, run } = useAction();
  useEffect(() => setInteractive(true), []);

  function submit(event: FormEvent<HTMLFormElement>): void {
    const body = { ...submitted(event), invitation: invitation?.token };
    run(async () => {
      await api(`/api/auth/${known ? "sign-in" : "sign-up"}/email`, { body });
      // A full load, so that nothing of an earlier person stays in this tab.
      location.replace(next);
    });
  }

  return (
    <form method="post" onSubmit={submit} className="flex flex-col gap-4">
      {!known && (
        <TextField label="Name" name="name" required maxLength={100} autoComplete="name" autoFocus={focused} />
      )}
      <TextField
        label="Email"
        name="email"
        type="email"
        required
        autoComplete="username"
        autoFocus={focused && known}
        defaultValue={invitation?.email}
        readOnly={Boolean(invitation)}
      />
      {known ? (
        <TextField label="Password" name="password" type="password" required autoComplete="current-password" />
      ) : (
        <NewPasswordField label="Password" name="password" />
      )}
      {error && <Notice tone="error">{error}</Notice>}
      <Button
        type="submit"
        variant={focused ? "primary" : "secondary"}
        className="mt-1"
        busy={busy}
        disabled={!interactive}
      >
        {known ? "Sign in" : "Create the account"}
      </Button>
    </form>
  );
}

type Props = { signUp: SignUp; ways: WaysIn; next: string; invitation?: OpenInvitation; problem?: string };

export function SignInForm({ signUp, ways, next, invitation, problem: given }: Props): ReactNode {
  const [visitor, setVisitor] = useState<keyof typeof WORDS>(
    invitation ? "invited" : signUp === "first" ? "first" : "known",
  );
  const [problem, setProblem] = useState(given);
  const { title, lead } = WORDS[visitor];
  const known = visitor === "known";
  const offersSso = ways.sso && !invitation;

  return (
    <>
      <div className="flex flex-col gap-4 rounded-2xl border bg-raised p-6 shadow-card">
        <div>
          <h1 className="font-serif text-xl">{title}</h1>
          {lead && <p className="mt-1 text-muted text-sm">{lead}</p>}
        </div>
        {problem && <Notice tone="error">{problem}</Notice>}
        {offersSso && (
          <SsoButton variant="primary" next={next} onProblem={setProblem}>
            Sign in with SSO
          </SsoButton>
        )}
        {offersSso && ways.password && <p className="text-center text-[0.8125rem] text-muted">or with a password</p>}
        {ways.password && (
          <PasswordForm key={visitor} known={known} focused={!offersSso} next={next} invitation={invitation} />
        )}
      </div>
      {ways.password && !invitation && (
        <div className="flex flex-col gap-1.5 text-balance text-center text-[0.8125rem] text-muted">
          {signUp === "open" && (
            <p>
              {known ? "New here? " : "Have an account? "}
              <button type="button" className="link" onClick={() => setVisitor(known ? "new" : "known")}>
                {known ? "Create an account" : "Sign in instead"}
              </button>
            </p>
          )}
          {known && (
            <p>
              {signUp === "closed" && !ways.sso ? "No account, or forgot your password?" : "Forgot your password?"} Ask
              your administrator.
            </p>
          )}
        </div>
      )}
    </>
  );
}
