import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { SignInForm } from "@/components/auth/sign-in-form.tsx";
import { Wordmark } from "@/components/ui/marks.tsx";
import { returnPath } from "@/lib/client/return-path.ts";
import { currentUser } from "@/lib/server/current-user.ts";
import { currentServices } from "@/lib/server/services.ts";

export const metadata: Metadata = { title: "Sign in" };

export default async function SignInPage({
  searchParams,
}: {
  searchParams: Promise<{ next?: unknown }>;
}): Promise<ReactNode> {
  const next = returnPath((await searchParams).next);
  if (await currentUser()) redirect(next);
  return (
    <main className="mx-auto flex min-h-dvh w-full max-w-sm flex-col justify-center gap-6 px-4 pt-8 pb-[12dvh]">
      <p className="text-center">
        <Wordmark className="text-4xl" />
      </p>
      <SignInForm signUp={await currentServices().accounts.people.signUpState()} next={next} />
    </main>
  );
}
