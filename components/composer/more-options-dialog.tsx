import type { ReactNode } from "react";
import { TextField } from "@/components/ui/fields.tsx";
import { type Fields, FormDialog } from "@/components/ui/form-dialog.tsx";
import type { Session } from "@/lib/client/chat/session.ts";
import { saveOptions } from "@/lib/client/chat/transcript.ts";

const numberIn = (typed?: string): number | null => (typed ? Number(typed) : null);

export default function MoreOptionsDialog({ session, onClose }: { session: Session; onClose(): void }): ReactNode {
  const { options } = session.state.get();
  const save = (fields: Fields): Promise<void> =>
    saveOptions(session, {
      temperature: numberIn(fields.temperature),
      maxOutputTokens: numberIn(fields.maxOutputTokens),
    });

  return (
    <FormDialog
      title="More options"
      description="For the next answers in this chat."
      action="Save"
      onSubmit={save}
      onClose={onClose}
    >
      <TextField
        label="Temperature"
        hint="From 0 to 2. Lower is more predictable, higher more varied. Many models take none while they think."
        name="temperature"
        type="number"
        min={0}
        max={2}
        step="any"
        placeholder="Model's default"
        defaultValue={options.temperature}
      />
      <TextField
        label="Longest reply, in tokens"
        hint="A token is most of a word. Thinking counts too. A reply that is cut off can be continued."
        name="maxOutputTokens"
        type="number"
        min={1}
        placeholder="Model's default"
        defaultValue={options.maxOutputTokens}
      />
    </FormDialog>
  );
}
