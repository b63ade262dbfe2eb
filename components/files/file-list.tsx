import type { ReactNode } from "react";
import { FileIcon } from "@/components/ui/file-icon.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { EmptyState } from "@/components/ui/states.tsx";
import { useUnsavedEdits } from "@/lib/client/files/unsaved-edits.ts";
import { formatBytes } from "@/lib/client/format.ts";
import { type FileRef, fileUrl } from "@/lib/protocol/files.ts";
import { DownloadLink } from "./download-link.tsx";
import { usePanel } from "./panel-context.ts";
import { PanelHeader } from "./panel-header.tsx";

export function FileList(): ReactNode {
  const { session, branch } = usePanel();
  const edits = useUnsavedEdits(session.id);

  function list({ files }: { files: FileRef[] }): ReactNode {
    const byName = new Map(files.map((file) => [file.name, file]));
    // An edit is listed even where its file is gone.
    const names = [...new Set([...byName.keys(), ...edits.keys()])].sort(
      new Intl.Collator(undefined, { numeric: true }).compare,
    );
    if (names.length === 0) {
      return <EmptyState title="No files yet">Attach one to a message, or ask the model to write one.</EmptyState>;
    }
    return (
      <ul>
        {names.map((name) => (
          <Row key={name} name={name} file={byName.get(name)} isEdited={edits.has(name)} />
        ))}
      </ul>
    );
  }
  return (
    <>
      <PanelHeader title="Files in this chat" />
      <div className="min-h-0 grow overflow-y-auto px-2 py-1">
        <Loaded remote={branch}>{list}</Loaded>
      </div>
    </>
  );
}

function Row({ name, file, isEdited }: { name: string; file?: FileRef; isEdited: boolean }): ReactNode {
  const { show } = usePanel();
  return (
    <li className="flex items-center rounded-lg text-sm hover:bg-wash">
      <button
        type="button"
        onClick={() => show({ view: "file", name })}
        className="flex h-11 min-w-0 grow items-center gap-3 rounded-lg px-3"
      >
        <FileIcon name={name} />
        <bdi className="mr-auto truncate">{name}</bdi>
        {isEdited && <span className="shrink-0 text-warn text-xs">Unsaved edit</span>}
        {file && <span className="shrink-0 text-muted text-xs tabular-nums">{formatBytes(file.size)}</span>}
      </button>
      {file && <DownloadLink url={fileUrl(file.id)} name={name} />}
    </li>
  );
}
