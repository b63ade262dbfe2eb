import { ListEnd, Pencil, X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "@/components/ui/button.tsx";
import { type FollowUp, giveBack, type Session } from "@/lib/client/chat/session.ts";
import { withdraw } from "@/lib/client/chat/submit.ts";
import { plural } from "@/lib/client/format.ts";
import { useStore } from "@/lib/client/use-store.ts";
import { focusMessageBox } from "./message-box.tsx";

export function FollowUps({ session }: { session: Session }): ReactNode {
  const followUps = useStore(session.state, (state) => state.followUps);
  if (followUps.length === 0) return null;

  function take(followUp: FollowUp, toEdit: boolean): void {
    withdraw(session, followUp);
    if (toEdit) giveBack(session, [followUp]);
    focusMessageBox();
  }

  return (
    <ul aria-label="Queued follow-ups" className="max-h-32 divide-y overflow-y-auto rounded-xl border bg-panel text-sm">
      {followUps.map((followUp) => (
        <li key={followUp.id} className="flex items-center gap-1 py-1 pr-1.5 pl-3.5">
          <ListEnd className="mr-1.5 text-muted" />
          <span dir="auto" className="grow truncate">
            {followUp.text}
          </span>
          <span className="shrink-0 px-1 text-muted text-xs">
            {followUp.files.length > 0 ? `Queued with ${plural(followUp.files.length, "file")}` : "Queued"}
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
