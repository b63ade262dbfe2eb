import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { GoToSignIn } from "@/components/shell/go-to-sign-in.tsx";
import { Shell } from "@/components/shell/shell.tsx";
import { SIDEBAR_COOKIE } from "@/lib/client/sidebar.ts";
import { currentUser } from "@/lib/server/current-user.ts";
import { currentServices } from "@/lib/server/services.ts";

export default async function AppLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const user = await currentUser();
  if (!user) return <GoToSignIn />;
  return (
    <Shell
      userId={user.id}
      userName={currentServices().settings.auth.enabled ? user.name : undefined}
      startsCollapsed={(await cookies()).get(SIDEBAR_COOKIE)?.value === "collapsed"}
    >
      {children}
    </Shell>
  );
}
