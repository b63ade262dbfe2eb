import type { ReactNode } from "react";
import { Tabs } from "@/components/settings/tabs.tsx";
import { TopBar } from "@/components/shell/top-bar.tsx";
import { currentUser } from "@/lib/server/current-user.ts";
import { currentServices } from "@/lib/server/services.ts";

export default async function SettingsLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const user = await currentUser();
  return (
    <>
      <TopBar title="Settings" />
      <div className="relative min-h-0 grow overflow-y-auto md:[scrollbar-gutter:stable]">
        <div className="mx-auto flex max-w-2xl flex-col gap-8 px-4 pb-16 md:pt-4">
          <Tabs admin={user?.admin ?? false} accounts={currentServices().settings.auth.enabled} />
          {children}
        </div>
      </div>
    </>
  );
}
