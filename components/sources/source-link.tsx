import type { ReactNode } from "react";
import { labelOf } from "@/lib/protocol/citations.ts";
import type { ShownSource } from "./cited.ts";

function addressOf({ url, fileId, page, isDeleted }: ShownSource): string | undefined {
  if (url) return /^https?:\/\//i.test(url) && URL.canParse(url) ? url : undefined;
  if (fileId && !isDeleted) return `/api/files/${encodeURIComponent(fileId)}${page ? `#page=${page}` : ""}`;
}

/** A page chooses its own title, so its host is shown beside it. */
export function SourceLink({ source }: { source: ShownSource }): ReactNode {
  const href = addressOf(source);
  const label = <bdi>{labelOf(source)}</bdi>;
  return (
    <span className="wrap-anywhere min-w-0">
      {href ? (
        <a href={href} target="_blank" rel="noreferrer noopener" className="link">
          {label}
        </a>
      ) : (
        label
      )}{" "}
      <span className="text-muted">
        {source.isDeleted ? "(this file was deleted)" : href && source.url && new URL(href).host}
      </span>
    </span>
  );
}
