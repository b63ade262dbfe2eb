"use client";
import type { ReactNode } from "react";
import { Card, Section } from "@/components/ui/layout.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { EmptyState, Notice } from "@/components/ui/states.tsx";
import { Switch } from "@/components/ui/switch.tsx";
import { api } from "@/lib/client/api.ts";
import { useAction } from "@/lib/client/use-action.ts";
import { useRemote } from "@/lib/client/use-remote.ts";
import type { ShareLinks } from "@/lib/protocol/sharing.ts";
import { LinkList } from "./link-list.tsx";

export function SharingSettings({ admin }: { admin: boolean }): ReactNode {
  const remote = useRemote<ShareLinks>("/api/shares");
  const { error, run } = useAction();
  const allow = (allowPublic: boolean): Promise<void> =>
    run(() => api("/api/sharing", { method: "PUT", body: { allowPublic } }).then(remote.reload));
  return (
    <>
      <Section title="Your links" description="Each shows a copy of a chat, as it was when you shared it.">
        <Loaded remote={remote}>
          {(own) =>
            own.links.length > 0 ? (
              <LinkList {...own} onRevoked={remote.reload} />
            ) : (
              <EmptyState title="You have no links">To make one, choose Share in a chat's menu.</EmptyState>
            )
          }
        </Loaded>
      </Section>
      {admin && remote.value?.accounts && (
        <Section title="For everyone">
          <Card>
            <Switch
              label="Allow public links"
              hint="They can be read without signing in. While this is off, none can be made, and all are closed."
              checked={remote.value.allowPublic}
              onChange={allow}
            />
          </Card>
          {error && <Notice tone="error">{error}</Notice>}
        </Section>
      )}
    </>
  );
}
