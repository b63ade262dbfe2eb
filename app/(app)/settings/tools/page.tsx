import type { Metadata } from "next";
import type { ReactNode } from "react";
import { McpConnections } from "@/components/settings/mcp-connections.tsx";
import { SearchSettings } from "@/components/settings/search-settings.tsx";
import { ToolSettings } from "@/components/settings/tool-settings.tsx";
import { GoToSignIn } from "@/components/shell/go-to-sign-in.tsx";
import { currentUser } from "@/lib/server/current-user.ts";

export const metadata: Metadata = { title: "Tools" };

export default async function ToolsPage(): Promise<ReactNode> {
  const user = await currentUser();
  if (!user) return <GoToSignIn />;
  return (
    <>
      <McpConnections admin={user.admin} />
      {user.admin && <ToolSettings />}
      {user.admin && <SearchSettings />}
    </>
  );
}
