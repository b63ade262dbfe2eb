// biome-ignore-all lint/suspicious/noArrayIndexKey: a version's place is its number.
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { SelectField } from "@/components/ui/fields.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { request } from "@/lib/client/api.ts";
import { saveFile, versionsPath } from "@/lib/client/files/file-content.ts";
import type { UnsavedEdit } from "@/lib/client/files/unsaved-edits.ts";
import { useAction } from "@/lib/client/use-action.ts";
import { useRemote } from "@/lib/client/use-remote.ts";
import { type FileRef, type FileVersion, fileUrl } from "@/lib/protocol/files.ts";
import { DiffView, type Side } from "./diff-view.tsx";
import { usePanel } from "./panel-context.ts";

type Props = { name: string; file?: FileRef; edit?: UnsavedEdit };

const MADE_BY: Record<FileVersion["by"], string> = {
  attachment: "Attached",
  model: "The model",
  person: "You",
  undo: "Undo",
  redo: "Redo",
  earlier: "Stored",
};

function timeOf(at: number): string {
  const isToday = new Date(at).toDateString() === new Date().toDateString();
  return new Date(at).toLocaleString(undefined, isToday ? { timeStyle: "short" } : { dateStyle: "medium" });
}

/** Any two versions of a file. At first they are the last two, of which an unsaved edit is the later. */
export function Compare({ name, file, edit }: Props): ReactNode {
  const { session, branch } = usePanel();
  const remote = useRemote<{ versions: FileVersion[] }>(versionsPath(session, name));
  const [chosen, choose] = useState<{ from?: number; to?: number }>({});
  const { busy, error, run } = useAction();

  async function restore({ id }: FileRef): Promise<void> {
    const bytes = await (await request(`${fileUrl(id)}?download=1`)).blob();
    await saveFile(session, name, bytes, file?.id).finally(branch.reload);
  }

  function view({ versions }: { versions: FileVersion[] }): ReactNode {
    const sides: { label: string; side: Side }[] = [
      { label: "Nothing", side: undefined },
      ...versions.map(({ file, by, at }, index) => ({
        label: `${index + 1}. ${MADE_BY[by]}, ${timeOf(at)}`,
        side: file,
      })),
      ...(edit ? [{ label: "Your unsaved edit", side: edit.text }] : []),
    ];
    const { from = sides.length - 2, to = sides.length - 1 } = chosen;
    const older = versions[from - 1]?.file;
    const picker = (label: string, end: "from" | "to", value: number): ReactNode => (
      <SelectField
        label={label}
        value={value}
        onChange={(event) => choose({ from, to, [end]: Number(event.target.value) })}
      >
        {sides.map(({ label }, index) => (
          <option key={index} value={index}>
            {label}
          </option>
        ))}
      </SelectField>
    );
    const title =
      older && older.id !== file?.id && !edit ? (
        <Button size="sm" busy={busy} onClick={() => run(() => restore(older))} className="-ml-2">
          Go back to version {from}
        </Button>
      ) : (
        <span className="text-muted">Changes</span>
      );
    return (
      <>
        <div className="grid grid-cols-2 gap-2">
          {picker("From", "from", from)}
          {picker("To", "to", to)}
        </div>
        {error && <Notice tone="error">{error}</Notice>}
        <DiffView key={`${from} ${to}`} before={sides[from]?.side} after={sides[to]?.side} title={title} />
      </>
    );
  }
  return (
    <div className="min-h-0 grow overflow-y-auto">
      <div className="space-y-3 p-3">
        <Loaded remote={remote}>{view}</Loaded>
      </div>
    </div>
  );
}
