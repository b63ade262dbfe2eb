import { type ReactNode, useState } from "react";
import { TextArea } from "@/components/ui/fields.tsx";
import { FormDialog } from "@/components/ui/form-dialog.tsx";
import { Switch } from "@/components/ui/switch.tsx";
import type { Session } from "@/lib/client/chat/session.ts";
import { saveOptions } from "@/lib/client/chat/transcript.ts";
import { useMe } from "@/lib/client/me.ts";
import { useKeptText } from "@/lib/client/use-kept-text.ts";

export default function OptionsDialog({ session, onClose }: { session: Session; onClose(): void }): ReactNode {
  const [before] = useState(session.state.get().options);
  const [options, setOptions] = useState(before);
  const usual = useMe().value?.preferences.onDisconnect;
  const { onDisconnect, allowedTools } = options;
  const [typed, setTyped] = useKeptText(`${session.id}#instructions`);
  const instructions = typed ?? before.instructions ?? "";

  function close(): void {
    setTyped(undefined);
    onClose();
  }

  const save = () =>
    saveOptions(session, {
      instructions: instructions.trim() || null,
      // A chat that does as all others do goes on following that choice.
      onDisconnect: onDisconnect === usual ? null : (onDisconnect ?? null),
      ...(allowedTools !== before.allowedTools && { allowedTools }),
    });

  const allow = (tool: string, allowed: boolean) =>
    setOptions({
      ...options,
      allowedTools: allowed ? [...allowedTools, tool] : allowedTools.filter((other) => other !== tool),
    });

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
      {before.allowedTools.length > 0 && (
        <fieldset className="wrap-anywhere space-y-2 border-t">
          <legend className="pr-2 text-muted text-sm">Tools that run without asking</legend>
          {before.allowedTools.map((tool) => (
            <Switch key={tool} label={tool} checked={allowedTools.includes(tool)} onChange={(on) => allow(tool, on)} />
          ))}
        </fieldset>
      )}
    </FormDialog>
  );
}
