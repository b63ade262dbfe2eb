import type { ReactNode } from "react";
import { GoToSignIn } from "@/components/shell/go-to-sign-in.tsx";
import { Shell } from "@/components/shell/shell.tsx";
import { currentUser } from "@/lib/server/current-user.ts";

export default async function AppLayout({ children }: { children: ReactNode }) {
  const user = await currentUser();
  return user ? <Shell userId={user.id}>{children}</Shell> : <GoToSignIn />;
}
