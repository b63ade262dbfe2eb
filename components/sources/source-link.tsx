import type { ReactNode } from "react";
import { useFiles } from "@/components/files/files-context.ts";
import { labelOf } from "@/lib/protocol/citations.ts";
import type { ShownSource } from "./sources-context.ts";

type Props = { source: Omit<ShownSource, "number" | "passage">; onOpen?(): void };

/** A page chooses its own title, so its host is shown beside it. */
export function SourceLink({ source, onOpen }: Props): ReactNode {
  const { openFile } = useFiles();
  const { url, file, page, isDeleted } = source;
  const label = <bdi>{labelOf(source)}</bdi>;
  if (url && /^https?:\/\//i.test(url) && URL.canParse(url)) {
    return (
      <span className="wrap-anywhere min-w-0">
        <a href={url} target="_blank" rel="noreferrer noopener" className="link" onClick={onOpen}>
          {label}
        </a>{" "}
        <span className="text-muted">{new URL(url).host}</span>
      </span>
    );
  }
  if (!file) {
    return (
      <span className="wrap-anywhere min-w-0">
        {label} {isDeleted && <span className="text-muted">(this file was deleted)</span>}
      </span>
    );
  }
  return (
    <button
      type="button"
      className="link wrap-anywhere min-w-0 self-start text-start"
      onClick={() => {
        onOpen?.();
        openFile(file, { page });
      }}
    >
      {label}
    </button>
  );
}
