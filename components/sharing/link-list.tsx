import { type ReactNode, useState } from "react";
import { RowHead } from "@/components/settings/parts.tsx";
import { Button } from "@/components/ui/button.tsx";
import { CopyButton } from "@/components/ui/copy-button.tsx";
import { ConfirmDialog } from "@/components/ui/dialog.tsx";
import { Badge, Card } from "@/components/ui/layout.tsx";
import { api, hasStatus } from "@/lib/client/api.ts";
import type { ShareLink, ShareLinks } from "@/lib/protocol/sharing.ts";

export function readersOf(link: Pick<ShareLink, "public">, accounts: boolean): string {
  if (!accounts) return "Whoever can reach this server";
  return link.public ? "Anyone with the link" : "Signed-in people with the link";
}

export const momentOf = (at: number): string =>
  new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export function LinkList({
  links,
  accounts,
  allowPublic,
  onRevoked,
}: ShareLinks & { onRevoked(): Promise<unknown> }): ReactNode {
  const [revoking, setRevoking] = useState<ShareLink>();
  async function revoke({ id }: ShareLink): Promise<void> {
    await api(`/api/shares/${id}`, { method: "DELETE" }).catch((error: unknown) => {
      // It went with its chat.
      if (!hasStatus(error, 404)) throw error;
    });
    await onRevoked();
  }
  return (
    <Card>
      {links.map((link) => (
        <RowHead
          key={link.id}
          title={link.title || "Untitled chat"}
          badges={link.public && !allowPublic && <Badge tone="warn">Closed by an administrator</Badge>}
          detail={
            <>
              {readersOf(link, accounts)} · {momentOf(link.createdAt)} ·{" "}
              <a href={link.url} target="_blank" rel="noreferrer" className="link">
                Open
              </a>
            </>
          }
        >
          <CopyButton text={link.url} label="Copy the link" />
          <Button size="sm" onClick={() => setRevoking(link)}>
            Revoke
          </Button>
        </RowHead>
      ))}
      {revoking && (
        <ConfirmDialog
          title="Revoke this link?"
          description="It stops working at once. Readers who went on in a copy of their own keep that copy."
          action="Revoke"
          onConfirm={() => revoke(revoking)}
          onClose={() => setRevoking(undefined)}
        />
      )}
    </Card>
  );
}
