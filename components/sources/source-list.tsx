import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { SourceLink } from "./source-link.tsx";
import type { ShownSource } from "./sources-context.ts";

function List({ label, sources }: { label: string; sources: ShownSource[] }): ReactNode {
  return (
    <ul aria-label={label}>
      {sources.map((source) => (
        <li key={source.number} className="flex gap-2">
          <span className="min-w-4 shrink-0 text-muted tabular-nums">{source.number}.</span>
          <SourceLink source={source} />
        </li>
      ))}
    </ul>
  );
}

/** Some models never cite, and what they read then shows without a click. */
export function SourceList({ cited, uncited }: Record<"cited" | "uncited", ShownSource[]>): ReactNode {
  return (
    <div className="border-t pt-2 text-[0.8125rem]/6">
      {cited.length > 0 && (
        <>
          <p className="font-medium text-muted">Sources</p>
          <List label="Sources" sources={cited} />
        </>
      )}
      {uncited.length > 0 && (
        <details className="group/found" open={cited.length === 0}>
          <summary className="flex w-fit items-center gap-1 rounded-md text-muted hover:text-ink">
            <ChevronRight className="-ml-1 transition-transform group-open/found:rotate-90" />
            {uncited.length} found but not cited
          </summary>
          <List label="Found but not cited" sources={uncited} />
        </details>
      )}
    </div>
  );
}
