import type { MouseEvent, ReactNode } from "react";
import { DownloadLink } from "@/components/files/download-link.tsx";
import { useFiles } from "@/components/files/files-context.ts";
import { FileIcon } from "@/components/ui/file-icon.tsx";
import { formatBytes } from "@/lib/client/format.ts";
import { fileUrl } from "@/lib/protocol/files.ts";

type Props = { url: string; name: string; image: boolean; size?: number };

/** One of the chat's stored files, to open in the panel or download. */
export function FileLink({ url, name, image, size }: Props): ReactNode {
  const { files, openFile } = useFiles();
  // A picture that has been replaced since still opens as itself, in a tab.
  const current = files?.find(({ id }) => fileUrl(id) === url) ?? files?.find((file) => !image && file.name === name);
  function open(event: MouseEvent): void {
    if (!current || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    openFile(current.name);
  }
  if (image) {
    return (
      <a
        href={url}
        target="_blank"
        rel="noreferrer"
        onClick={open}
        className="block max-w-full overflow-hidden rounded-xl border"
      >
        <img src={url} alt={name} loading="lazy" className="max-h-56 min-h-8 min-w-8 object-contain" />
      </a>
    );
  }
  return (
    <span className="flex min-w-0 max-w-full items-center gap-2 rounded-xl border bg-raised py-1 pr-1 pl-3 text-sm">
      <FileIcon name={name} />
      <a href={url} target="_blank" rel="noreferrer" onClick={open} className="mr-auto truncate hover:underline">
        {name}
      </a>
      {size !== undefined && <span className="shrink-0 text-muted text-xs">{formatBytes(size)}</span>}
      <DownloadLink url={url} name={name} />
    </span>
  );
}
