import type { Metadata } from "next";
import { headers } from "next/headers";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { type OpenInvitation, SignInForm } from "@/components/auth/sign-in-form.tsx";
import { buttonClass } from "@/components/ui/button.tsx";
import { Wordmark } from "@/components/ui/marks.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { isRefusal } from "@/lib/protocol/errors.ts";
import { returnPath } from "@/lib/protocol/return-path.ts";
import { isSignInProblem, SIGN_IN_PROBLEMS } from "@/lib/protocol/sign-in-problems.ts";
import { currentUser } from "@/lib/server/current-user.ts";
import { currentServices } from "@/lib/server/services.ts";

export const metadata: Metadata = { title: "Sign in" };

type Query = { next?: unknown; problem?: unknown; invitation?: unknown };

/** What the visitor came with: an invitation, or a reason why they were not let in. */
async function arrivalOf({
  problem,
  invitation: token,
}: Query): Promise<{ invitation?: OpenInvitation; problem?: string }> {
  if (isSignInProblem(problem)) return { problem: SIGN_IN_PROBLEMS[problem] };
  const { accounts } = currentServices();
  try {
    if (typeof token === "string") return { invitation: { token, email: await accounts.invitations.addressOf(token) } };
    await accounts.admit(await headers());
    return {};
  } catch (error) {
    if (isRefusal(error)) return { problem: error.message };
    throw error;
  }
}

export default async function SignInPage({ searchParams }: { searchParams: Promise<Query> }): Promise<ReactNode> {
  const query = await searchParams;
  const next = returnPath(query.next);
  const [user, arrival] = await Promise.all([currentUser(), arrivalOf(query)]);
  if (user && !arrival.problem && !arrival.invitation) redirect(next);
  const { accounts } = currentServices();
  return (
    <main className="mx-auto flex min-h-dvh w-full max-w-sm flex-col justify-center gap-6 px-4 pt-8 pb-[12dvh]">
      <p className="text-center">
        <Wordmark className="text-4xl" />
      </p>
      {user ? (
        <div className="flex flex-col gap-4 rounded-2xl border bg-raised p-6 shadow-card">
          <h1 className="wrap-anywhere font-serif text-xl">You are signed in as {user.name}</h1>
          <Notice tone={arrival.problem ? "error" : "info"}>
            {arrival.problem ?? `This invitation is for ${arrival.invitation?.email}. To use it, sign out first.`}
          </Notice>
          <a href={next} className={buttonClass({ variant: "primary" })}>
            Continue
          </a>
        </div>
      ) : (
        <SignInForm signUp={await accounts.people.signUpState()} ways={accounts.ways} next={next} {...arrival} />
      )}
    </main>
  );
}
