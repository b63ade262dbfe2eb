import { Download, FileText } from "lucide-react";
import type { ReactNode } from "react";
import { iconButtonClass } from "@/components/ui/button.tsx";
import { formatBytes } from "@/lib/client/format.ts";

type Props = { url: string; name: string; image: boolean; size?: number };

/** One of the chat's stored files, to open or download. */
export function FileLink({ url, name, image, size }: Props): ReactNode {
  if (image) {
    return (
      <a href={url} target="_blank" rel="noreferrer" className="block max-w-full overflow-hidden rounded-xl border">
        <img src={url} alt={name} loading="lazy" className="max-h-56 min-h-8 min-w-8 object-contain" />
      </a>
    );
  }
  return (
    <span className="flex min-w-0 max-w-full items-center gap-2 rounded-xl border bg-raised py-1 pr-1 pl-3 text-sm">
      <FileText className="text-muted" />
      <a href={url} target="_blank" rel="noreferrer" className="mr-auto truncate hover:underline">
        {name}
      </a>
      {size !== undefined && <span className="shrink-0 text-muted text-xs">{formatBytes(size)}</span>}
      <a
        href={`${url}?download=1`}
        download
        aria-label={`Download ${name}`}
        className={iconButtonClass({ size: "sm" })}
      >
        <Download />
      </a>
    </span>
  );
}
