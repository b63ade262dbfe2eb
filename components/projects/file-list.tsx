import { Trash2 } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import { DownloadLink } from "@/components/files/download-link.tsx";
import { Button, IconButton } from "@/components/ui/button.tsx";
import { ConfirmDialog } from "@/components/ui/dialog.tsx";
import { FileIcon } from "@/components/ui/file-icon.tsx";
import { formatBytes, plural } from "@/lib/client/format.ts";
import { byName } from "@/lib/client/projects/chosen-files.ts";
import { removeFile } from "@/lib/client/projects/files.ts";
import { fileUrl } from "@/lib/protocol/files.ts";
import type { ProjectFile } from "@/lib/protocol/projects.ts";
import { FILE_LIST, FileRow, OpenLink } from "./file-row.tsx";

const SHOWN_AT_A_TIME = 200;
const SUMMARY_ID = "project-files-summary";

const isUnsearchable = ({ state }: ProjectFile): boolean => state === "unsearchable";

const StoredFile = memo(function StoredFile({
  file,
  onRemove,
}: {
  file: ProjectFile;
  onRemove(file: ProjectFile): void;
}): ReactNode {
  const note = isUnsearchable(file) ? `Not searchable. ${file.reason ?? ""}` : file.warning;
  const detail = (
    <>
      {formatBytes(file.size)}
      {file.state === "indexing" && " · Being prepared for search…"}
      {note && <span className="text-warn"> · {note}</span>}
    </>
  );
  return (
    <FileRow icon={<FileIcon name={file.name} />} name={<OpenLink file={file} />} detail={detail}>
      <DownloadLink url={fileUrl(file.id)} name={file.name} />
      <IconButton size="sm" label={`Remove ${file.name}`} onClick={() => onRemove(file)}>
        <Trash2 />
      </IconButton>
    </FileRow>
  );
});

function summaryOf(files: ProjectFile[]): string {
  const indexing = files.filter(({ state }) => state === "indexing").length;
  const unsearchable = files.filter(isUnsearchable).length;
  return [
    plural(files.length, "file"),
    formatBytes(files.reduce((sum, { size }) => sum + size, 0)),
    indexing && `${indexing} being prepared for search`,
    unsearchable && `${unsearchable} not searchable`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** Those that cannot be searched come first, where they are not missed among hundreds. */
export function FileList({ projectId, files }: { projectId: string; files: ProjectFile[] }): ReactNode {
  const [most, setMost] = useState(SHOWN_AT_A_TIME);
  const [removing, setRemoving] = useState<ProjectFile>();
  const sorted = files.toSorted((a, b) => Number(isUnsearchable(b)) - Number(isUnsearchable(a)) || byName(a, b));

  async function remove({ id }: ProjectFile): Promise<void> {
    await removeFile(projectId, id);
    // The row that had the focus is gone.
    requestAnimationFrame(() => document.getElementById(SUMMARY_ID)?.focus({ preventScroll: true }));
  }

  return (
    <div className="flex flex-col gap-2">
      <p id={SUMMARY_ID} tabIndex={-1} className="text-[0.8125rem] text-muted outline-none">
        {summaryOf(files)}
      </p>
      <ul aria-label="Files" className={FILE_LIST}>
        {sorted.slice(0, most).map((file) => (
          <StoredFile key={file.id} file={file} onRemove={setRemoving} />
        ))}
      </ul>
      {files.length > most && (
        <Button variant="ghost" onClick={() => setMost(most + SHOWN_AT_A_TIME)}>
          Show more files
        </Button>
      )}
      {removing && (
        <ConfirmDialog
          title="Remove this file?"
          description={`“${removing.name}” will be deleted, and the project's chats can no longer search or read it. This cannot be undone.`}
          action="Remove"
          onConfirm={() => remove(removing)}
          onClose={() => setRemoving(undefined)}
        />
      )}
    </div>
  );
}
