import { type ReactNode, useEffect, useState } from "react";
import { CodeBlock } from "@/components/markdown/code-block.tsx";
import type { DrawingKind } from "@/lib/client/drawing/job.ts";
import { onDemand } from "@/lib/client/on-demand.ts";
import { Frame } from "./frame.tsx";
import { Placeholder } from "./placeholder.tsx";

const drawings = onDemand(() => import("./drawing.tsx"));

type Props = { kind: DrawingKind; source: string; growing: boolean };

/** A placeholder while the model writes it. If the code that draws cannot be loaded, the source. */
export function DrawingBlock({ kind, source, growing }: Props): ReactNode {
  const Drawing = drawings.useModule()?.Drawing;
  const [failed, setFailed] = useState(false);
  useEffect(() => void drawings.load().then((loaded) => setFailed(!loaded)), []);
  if (Drawing && !growing) return <Drawing kind={kind} source={source} />;
  if (failed) return <CodeBlock code={source} language="" />;
  return (
    <Frame kind={kind} source={source}>
      <Placeholder kind={kind} />
    </Frame>
  );
}
