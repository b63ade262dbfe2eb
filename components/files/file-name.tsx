import type { ReactNode } from "react";
import { FileIcon } from "@/components/ui/file-icon.tsx";
import { useFiles } from "./files-context.ts";

/** Opens the file in the panel. */
export function FileName({ name }: { name: string }): ReactNode {
  const { openFile } = useFiles();
  return (
    <button
      type="button"
      aria-label={`Open ${name}`}
      onClick={() => openFile(name)}
      className="flex min-h-7 min-w-0 items-center gap-2.5 rounded-md hover:underline"
    >
      <FileIcon name={name} />
      <bdi className="truncate">{name}</bdi>
    </button>
  );
}
