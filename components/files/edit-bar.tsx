import { applyPatch, structuredPatch } from "diff";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { ConfirmDialog } from "@/components/ui/dialog.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { fetchText, saveFile } from "@/lib/client/files/file-content.ts";
import { editOf, setEdit, type UnsavedEdit } from "@/lib/client/files/unsaved-edits.ts";
import { useShortcut } from "@/lib/client/shortcuts.ts";
import { toast } from "@/lib/client/toast.ts";
import { useAction } from "@/lib/client/use-action.ts";
import { useStore } from "@/lib/client/use-store.ts";
import type { FileRef } from "@/lib/protocol/files.ts";
import { usePanel } from "./panel-context.ts";

type Props = { name: string; file?: FileRef; edit?: UnsavedEdit; onCompare(): void; onDone(): void };

/** Makes the same changes to a newer version. */
async function merged({ text, base }: UnsavedEdit, newer: FileRef): Promise<UnsavedEdit> {
  const [before, now] = await Promise.all([fetchText(base ?? newer.id), fetchText(newer.id)]);
  const patch = structuredPatch("", "", before.text, text, "", "", { context: 1, timeout: 1000 });
  const both = patch && now.isWhole && applyPatch(now.text, patch);
  if (typeof both !== "string") throw new Error("Both changed the same passage, so they cannot be merged.");
  return { text: both, base: newer.id };
}

/** Saves or discards an edit. Whatever goes wrong, the edit stays. */
export function EditBar({ name, file, edit, onCompare, onDone }: Props): ReactNode {
  const { session, branch } = usePanel();
  const isIdle = useStore(session.state, ({ status }) => status === "idle");
  const { busy, error, run } = useAction();
  const [discarding, setDiscarding] = useState(false);
  const isOvertaken = edit && !busy && edit.base !== file?.id;

  async function save({ text }: UnsavedEdit): Promise<void> {
    const saved = await saveFile(session, name, text, file?.id).finally(branch.reload);
    const latest = editOf(session.id, name);
    // What was typed while it was on its way is the next edit.
    if (latest && latest.text !== text) return setEdit(session.id, name, { ...latest, base: saved.id });
    toast(`Saved ${name}`);
    await discard();
  }
  async function discard(): Promise<void> {
    setEdit(session.id, name, undefined);
    onDone();
  }
  const canSave = edit && isIdle && !busy;
  useShortcut("s", () => canSave && !isOvertaken && run(() => save(edit)));

  function standing(): string {
    if (!edit) return "No changes yet";
    if (!edit.isKept) return "Unsaved, and this browser cannot keep it. Save before you leave.";
    return isIdle ? "Unsaved, kept in this browser" : "You can save when the answer has ended.";
  }
  const ways = edit && file && (
    <div className="flex gap-2">
      <Button size="sm" onClick={onCompare} className="text-ink">
        Compare
      </Button>
      {edit.base && (
        <Button
          size="sm"
          onClick={() => run(async () => setEdit(session.id, name, await merged(edit, file)))}
          className="text-ink"
        >
          Merge both
        </Button>
      )}
    </div>
  );
  return (
    <div className="space-y-2 border-t bg-paper p-2">
      {isOvertaken && (
        <Notice tone="warn" action={ways}>
          {name} {file ? "has changed since you began to edit it." : "is not on this branch now. Saving makes it anew."}
        </Notice>
      )}
      {error && <Notice tone="error">{error}</Notice>}
      <div className="flex items-center gap-2 pl-3">
        <p className="grow text-muted text-xs">{standing()}</p>
        <Button size="sm" variant="ghost" onClick={() => (edit ? setDiscarding(true) : onDone())}>
          {edit ? "Discard" : "Cancel"}
        </Button>
        <Button
          size="sm"
          variant="primary"
          busy={busy}
          disabled={!canSave}
          onClick={() => edit && run(() => save(edit))}
        >
          {isOvertaken && file ? "Save mine instead" : "Save"}
        </Button>
      </div>
      {discarding && (
        <ConfirmDialog
          title="Discard your edit?"
          description={`${name} stays as it was last saved.`}
          action="Discard"
          onConfirm={discard}
          onClose={() => setDiscarding(false)}
        />
      )}
    </div>
  );
}
