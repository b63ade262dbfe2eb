import type { ReactNode } from "react";
import { Dialog } from "@/components/ui/dialog.tsx";
import { api, hasStatus } from "@/lib/client/api.ts";
import { chatApi, type Session } from "@/lib/client/chat/session.ts";
import { saveOptions } from "@/lib/client/chat/transcript.ts";
import type { ChatOptions, Transcript } from "@/lib/protocol/messages.ts";
import { type Switches, ToolSwitches } from "./tool-switches.tsx";
import { useOptions } from "./use-options.ts";

const ALL_ON: Switches = { toolsOff: [], serversOff: [], memory: true };

async function ownOptions(session: Session): Promise<ChatOptions> {
  const { options, first } = session.state.get();
  if (first && session.unused) return options;
  return api<Transcript>(chatApi(session, "?limit=1")).then(
    (stored) => stored.options,
    (error: unknown) => (hasStatus(error, 404) ? options : Promise.reject(error)),
  );
}

/** A chat that is about to begin in a project would take the project's switch in place of a cleared one. */
function save(session: Session, changes: Switches): Promise<void> {
  if (!session.state.get().projectOptions) return saveOptions(session, changes);
  const spelledOut = Object.entries(changes).map(([name, value]) => [name, value ?? ALL_ON[name as keyof Switches]]);
  return saveOptions(session, Object.fromEntries(spelledOut));
}

export default function ToolsDialog({ session, onClose }: { session: Session; onClose(): void }): ReactNode {
  return (
    <Dialog
      title="Tools in this chat"
      description="The model and its sub-agents can use only what is on."
      onClose={onClose}
    >
      <ToolSwitches
        toolsUrl={`/api/tools?${new URLSearchParams({ chatId: session.id })}`}
        stored={useOptions(session)}
        latest={async () => ({ ...session.state.get().projectOptions, ...(await ownOptions(session)) })}
        save={(changes) => save(session, changes)}
        onLeave={onClose}
      />
    </Dialog>
  );
}
