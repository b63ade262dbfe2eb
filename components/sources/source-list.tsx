import type { ReactNode } from "react";
import type { ShownSource } from "./cited.ts";
import { SourceLink } from "./source-link.tsx";

export function SourceList({ sources }: { sources: ShownSource[] }): ReactNode {
  return (
    <div className="border-t pt-2 text-[0.8125rem]/6">
      <p className="font-medium text-muted">Sources</p>
      <ul aria-label="Sources">
        {sources.map((source) => (
          <li key={source.number} className="flex gap-2">
            <span className="min-w-4 shrink-0 text-muted tabular-nums">{source.number}.</span>
            <SourceLink source={source} />
          </li>
        ))}
      </ul>
    </div>
  );
}
