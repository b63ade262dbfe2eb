import { Code } from "lucide-react";
import { type ReactNode, useState } from "react";
import { CodeBlock } from "@/components/markdown/code-block.tsx";
import { IconButton } from "@/components/ui/button.tsx";
import type { DrawingKind } from "@/lib/client/drawing/job.ts";

type Props = { kind: DrawingKind; source: string; caption?: ReactNode; actions?: ReactNode; children: ReactNode };

/** What is round a drawing, from its first line on. */
export function Frame({ kind, source, caption, actions, children }: Props): ReactNode {
  const [showsSource, setShowsSource] = useState(false);
  return (
    <figure dir="ltr" className="min-w-0 rounded-xl border bg-raised">
      <div className="px-3 pt-3">{children}</div>
      <div className="flex items-end gap-0.5 p-1 pl-3">
        <div className="min-w-0 grow self-center text-muted text-xs">{caption}</div>
        <IconButton
          size="sm"
          label={`Source of the ${kind}`}
          aria-expanded={showsSource}
          onClick={() => setShowsSource(!showsSource)}
        >
          <Code />
        </IconButton>
        {actions}
      </div>
      {showsSource && (
        <div className="px-1 pb-1">
          <CodeBlock code={source} language={kind === "chart" ? "json" : "mermaid"} />
        </div>
      )}
    </figure>
  );
}
