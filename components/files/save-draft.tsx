import { type ReactNode, useMemo, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { TextField } from "@/components/ui/fields.tsx";
import { FormDialog } from "@/components/ui/form-dialog.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { saveFile, useFileText } from "@/lib/client/files/file-content.ts";
import { useAction } from "@/lib/client/use-action.ts";
import { useStore } from "@/lib/client/use-store.ts";
import { usePanel } from "./panel-context.ts";

/** Says what became of a file that the model never finished, and offers to save its text. `children` are more buttons. */
export function SaveDraft({
  name,
  content,
  children,
}: {
  name?: string;
  content: string;
  children?: ReactNode;
}): ReactNode {
  const { session, branch, show } = usePanel();
  const isIdle = useStore(session.state, ({ status }) => status === "idle");
  const { busy, error, run } = useAction();
  const [isNaming, setNaming] = useState(false);
  const file = branch.value?.files.find((one) => one.name === name);
  const size = useMemo(() => new Blob([content]).size, [content]);
  const isSaved = useFileText(file?.size === size ? file : undefined).value?.text === content;

  async function save(as: string): Promise<void> {
    const saved = await saveFile(session, as, content, file?.id).finally(branch.reload);
    show({ view: "file", name: saved.name });
  }
  const standing = file ? `This draft left ${name} unchanged.` : "This draft made no file.";
  return (
    <div className="space-y-2 text-sm">
      <div className="flex flex-wrap items-center justify-end gap-x-1 gap-y-2">
        <p className="wrap-anywhere grow basis-48 text-muted max-sm:basis-full">
          {isSaved ? `Saved as ${name}.` : standing}
        </p>
        {children}
        {!isSaved && (
          <Button
            size="sm"
            busy={busy}
            disabled={!isIdle}
            onClick={() => (name ? run(() => save(name)) : setNaming(true))}
          >
            Save what was written
          </Button>
        )}
      </div>
      {error && <Notice tone="error">{error}</Notice>}
      {isNaming && (
        <FormDialog
          title="Save what was written"
          action="Save"
          onSubmit={({ as = "" }) => save(as)}
          onClose={() => setNaming(false)}
        >
          <TextField label="File name" name="as" required placeholder="draft.md" autoComplete="off" />
        </FormDialog>
      )}
    </div>
  );
}
