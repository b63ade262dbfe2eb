import { type ReactNode, useEffect, useState } from "react";
import { Loaded } from "@/components/ui/loaded.tsx";
import { EmptyState } from "@/components/ui/states.tsx";
import { plural } from "@/lib/client/format.ts";
import { projectUrl } from "@/lib/client/projects/project.ts";
import { useRemote } from "@/lib/client/use-remote.ts";
import type { FoundPassages, ProjectFile } from "@/lib/protocol/projects.ts";
import { FILE_LIST, OpenLink } from "./file-row.tsx";

const TYPING_PAUSE_MS = 200;

const refreshInterval = (found?: FoundPassages): number => (found?.catchingUp ? 1000 : 0);

type Props = { projectId: string; query: string; files: ProjectFile[] };

/** What `search_files` would find for the same words. */
export function FoundPassageList({ projectId, query, files }: Props): ReactNode {
  const [q, setQ] = useState(query);
  useEffect(() => {
    const timer = setTimeout(() => setQ(query), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [query]);
  const remote = useRemote<FoundPassages>(`${projectUrl(projectId)}/search?${new URLSearchParams({ q })}`, {
    keepPreviousData: true,
    refreshInterval,
  });

  return (
    <Loaded remote={remote}>
      {({ passages, catchingUp }) => (
        <div className="flex flex-col gap-2">
          <p role="status" className="text-[0.8125rem] text-muted">
            {passages.length > 0 && `${plural(passages.length, "passage")}, best first. `}
            {catchingUp && "Some files are still being prepared for search, so more may turn up."}
          </p>
          {passages.length === 0 ? (
            <EmptyState title="Nothing found">No passage has any of these words. Try others.</EmptyState>
          ) : (
            <ol aria-label="Passages" className={FILE_LIST}>
              {passages.map(({ file: name, fileId, page, text }, at) => {
                const file = files.find(({ id }) => id === fileId);
                return (
                  <li key={at} className="wrap-anywhere p-3">
                    <p className="font-medium">
                      <bdi>{file ? <OpenLink file={file} page={page} /> : name}</bdi>
                      {page && <span className="font-normal text-muted">, page {page}</span>}
                    </p>
                    <p dir="auto" className="mt-1 text-muted">
                      {text}
                    </p>
                  </li>
                );
              })}
            </ol>
          )}
        </div>
      )}
    </Loaded>
  );
}
