import { type ReactNode, useState } from "react";
import { TextArea } from "@/components/ui/fields.tsx";
import { FormDialog } from "@/components/ui/form-dialog.tsx";
import { Switch } from "@/components/ui/switch.tsx";
import { api } from "@/lib/client/api.ts";
import { chatApi, type Session } from "@/lib/client/chat/session.ts";
import { saveOptions } from "@/lib/client/chat/transcript.ts";
import { useMe } from "@/lib/client/me.ts";
import { useKeptText } from "@/lib/client/use-kept-text.ts";
import { useRemote } from "@/lib/client/use-remote.ts";
import type { Transcript } from "@/lib/protocol/messages.ts";

/** A run that goes on, another tab and a change of MCP servers can each alter the grants while this is open. */
const REFRESH_MS = 2000;

export default function OptionsDialog({ session, onClose }: { session: Session; onClose(): void }): ReactNode {
  const [options, setOptions] = useState(session.state.get().options);
  const [takenBack, setTakenBack] = useState<string[]>([]);
  const usual = useMe().value?.preferences.onDisconnect;
  const { onDisconnect } = options;
  const [typed, setTyped] = useKeptText(`${session.id}#instructions`);
  const instructions = typed ?? options.instructions ?? "";

  function close(): void {
    setTyped(undefined);
    onClose();
  }
  const path = chatApi(session, "?limit=1");
  // A chat without a message is unknown to the server, and has no grants.
  const stored = useRemote<Transcript>(path, { refreshInterval: REFRESH_MS, shouldRetryOnError: false });
  const { allowedTools } = stored.value?.options ?? options;

  async function save(): Promise<void> {
    // Read just now, so that the list brings back no grant that has gone since.
    const latest = takenBack.length > 0 ? (await api<Transcript>(path)).options.allowedTools : undefined;
    await saveOptions(session, {
      instructions: instructions.trim() || null,
      // A chat that does as all others do goes on following that choice.
      onDisconnect: onDisconnect === usual ? null : (onDisconnect ?? null),
      ...(latest && { allowedTools: latest.filter((tool) => !takenBack.includes(tool)) }),
    });
    void stored.reload();
  }

  const allow = (tool: string, allowed: boolean) =>
    setTakenBack(allowed ? takenBack.filter((other) => other !== tool) : [...takenBack, tool]);

  return (
    <FormDialog title="This chat" action="Save" onSubmit={save} onClose={close}>
      <TextArea
        label="Instructions"
        hint="The model reads these in every turn of this chat, after your instructions for all chats."
        rows={5}
        value={instructions}
        onChange={(event) => setTyped(event.target.value)}
      />
      <Switch
        label="Keep running when I leave"
        hint="Closing the tab lets an answer finish. Stop still stops it."
        checked={(onDisconnect ?? usual) === "continue"}
        onChange={(keep) => setOptions({ ...options, onDisconnect: keep ? "continue" : "stop" })}
      />
      {allowedTools.length > 0 && (
        <fieldset className="wrap-anywhere space-y-2 border-t">
          <legend className="pr-2 text-muted text-sm">Tools that run without asking</legend>
          {allowedTools.map((tool) => (
            <Switch key={tool} label={tool} checked={!takenBack.includes(tool)} onChange={(on) => allow(tool, on)} />
          ))}
        </fieldset>
      )}
    </FormDialog>
  );
}
