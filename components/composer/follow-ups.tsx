import { ListEnd, Pencil, X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "@/components/ui/button.tsx";
import { removeOutgoing } from "@/lib/client/chat/outbox.ts";
import type { Session } from "@/lib/client/chat/session.ts";
import { editOutgoing } from "@/lib/client/chat/submit.ts";
import type { Outgoing } from "@/lib/client/drafts.ts";
import { plural } from "@/lib/client/format.ts";
import { useStore } from "@/lib/client/use-store.ts";
import { focusMessageBox } from "./message-box.tsx";

export function FollowUps({ session }: { session: Session }): ReactNode {
  const outbox = useStore(session.state, (state) => state.outbox);
  const followUps = outbox.filter(({ state }) => state === "queued" || state === "held");
  if (followUps.length === 0) return null;

  function take(followUp: Outgoing, toEdit: boolean): void {
    if (toEdit) editOutgoing(session, followUp);
    else removeOutgoing(session, followUp.id);
    focusMessageBox();
  }

  return (
    <ul aria-label="Queued follow-ups" className="max-h-32 divide-y overflow-y-auto rounded-xl border bg-panel text-sm">
      {followUps.map((followUp) => (
        <li key={followUp.id} className="flex items-center gap-1 py-1 pr-1.5 pl-3.5">
          <ListEnd className="mr-1.5 text-muted" />
          <span dir="auto" className="grow truncate">
            {followUp.text || followUp.files.map(({ name }) => name).join(", ")}
          </span>
          <span className="shrink-0 px-1 text-muted text-xs">
            {followUp.state === "held" ? "Not sent" : "Queued"}
            {followUp.files.length > 0 && ` with ${plural(followUp.files.length, "file")}`}
          </span>
          <IconButton size="sm" label="Edit the follow-up" onClick={() => take(followUp, true)}>
            <Pencil />
          </IconButton>
          <IconButton size="sm" label="Withdraw the follow-up" onClick={() => take(followUp, false)}>
            <X />
          </IconButton>
        </li>
      ))}
    </ul>
  );
}
