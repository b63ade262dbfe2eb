import { type ReactNode, type SubmitEvent, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { Dialog, DialogActions } from "@/components/ui/dialog.tsx";
import { TextArea } from "@/components/ui/fields.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { Switch } from "@/components/ui/switch.tsx";
import type { Session } from "@/lib/client/chat/session.ts";
import { saveOptions } from "@/lib/client/chat/transcript.ts";
import { me } from "@/lib/client/me.ts";
import { useStore } from "@/lib/client/use-store.ts";
import { messageOf } from "@/lib/protocol/errors.ts";

export default function OptionsDialog({ session, onClose }: { session: Session; onClose(): void }): ReactNode {
  const [before] = useState(session.state.get().options);
  const [options, setOptions] = useState(before);
  const [saving, setSaving] = useState(false);
  const [problem, setProblem] = useState<string>();
  const usual = useStore(me)?.preferences.onDisconnect;
  const { instructions = "", onDisconnect, allowedTools } = options;

  async function save(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    setSaving(true);
    await saveOptions(session, {
      instructions: instructions.trim() || null,
      // A chat that does as all others do goes on following that choice.
      onDisconnect: onDisconnect === usual ? null : (onDisconnect ?? null),
      ...(allowedTools !== before.allowedTools && { allowedTools }),
    }).then(onClose, (error) => setProblem(messageOf(error)));
    setSaving(false);
  }

  const allow = (tool: string, allowed: boolean) =>
    setOptions({
      ...options,
      allowedTools: allowed ? [...allowedTools, tool] : allowedTools.filter((other) => other !== tool),
    });

  return (
    <Dialog title="This chat" onClose={onClose}>
      <form onSubmit={save} className="flex flex-col gap-5">
        <TextArea
          label="Instructions"
          hint="The model reads these in every turn of this chat, after your instructions for all chats."
          rows={5}
          value={instructions}
          onChange={(event) => setOptions({ ...options, instructions: event.target.value })}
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
              <Switch
                key={tool}
                label={tool}
                checked={allowedTools.includes(tool)}
                onChange={(on) => allow(tool, on)}
              />
            ))}
          </fieldset>
        )}
        {problem && <Notice tone="error">{problem}</Notice>}
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={saving}>
            Save
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
