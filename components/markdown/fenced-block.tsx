import type { ReactNode } from "react";
import { DrawingBlock } from "@/components/drawings/drawing-block.tsx";
import type { DrawingKind } from "@/lib/client/drawing/job.ts";
import type { Node } from "@/lib/client/markdown/tree.ts";
import { CodeBlock } from "./code-block.tsx";
import { Formula } from "./formula.tsx";

const DRAWINGS = new Map<string, DrawingKind>([
  ["mermaid", "diagram"],
  ["vega-lite", "chart"],
  ["vegalite", "chart"],
]);

/** A block that was cut off is listed, whatever its language. */
export function FencedBlock({ node: { text, info = "", unclosed, growing = false } }: { node: Node }): ReactNode {
  const language = /^[\w+#-]*/.exec(info)?.[0].toLowerCase() ?? "";
  const kind = DRAWINGS.get(language);
  if (kind && (growing || !unclosed)) return <DrawingBlock kind={kind} source={text} growing={growing} />;
  if (language === "math" && !unclosed) return <Formula tex={text} source={text} display />;
  return <CodeBlock code={text} language={language} />;
}
