import type { ReactNode } from "react";
import { type FileRef, fileUrl } from "@/lib/protocol/files.ts";

export const FILE_LIST = "divide-y rounded-xl border bg-raised text-sm";

type RowProps = { icon: ReactNode; name: ReactNode; detail?: ReactNode; children: ReactNode };

/** `children` are its controls. */
export function FileRow({ icon, name, detail, children }: RowProps): ReactNode {
  return (
    <li className="flex items-center gap-2.5 py-2 pr-2 pl-3">
      {icon}
      <div className="wrap-anywhere min-w-0 grow">
        <bdi>{name}</bdi>
        <div className="text-[0.8125rem] text-muted">{detail}</div>
      </div>
      <div className="flex shrink-0">{children}</div>
    </li>
  );
}

/** In a tab of its own. A browser cannot draw an office document, so that opens as the text that the model reads. */
export function OpenLink({ file, page }: { file: FileRef; page?: number }): ReactNode {
  const ending = file.kind === "document" ? "?text=1" : file.kind === "pdf" && page ? `#page=${page}` : "";
  return (
    <a href={fileUrl(file.id) + ending} target="_blank" rel="noreferrer" className="hover:underline">
      {file.name}
    </a>
  );
}
