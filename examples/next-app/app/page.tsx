import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { currentUser, signIn } from "./auth";
import { Chat } from "./chat";

export default async function Page({ searchParams }: PageProps<"/">): Promise<ReactNode> {
  const { chat } = await searchParams;
  if (typeof chat !== "string") redirect(`/?chat=${crypto.randomUUID()}`);
  if (await currentUser()) return <Chat id={chat} />;
  return (
    <form action={signIn}>
      <input name="name" aria-label="Name" placeholder="Name" required /> <button type="submit">Sign in</button>
    </form>
  );
}
