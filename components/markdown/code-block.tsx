// biome-ignore-all lint/suspicious/noArrayIndexKey: code only grows at its end, so a piece's place is its identity.
import type { RootContent } from "hast";
import { memo, type ReactNode, useMemo, useRef } from "react";
import { CopyButton } from "@/components/ui/copy-button.tsx";
import { type CodePiece, type CodePieces, plain, toPieces } from "@/lib/client/markdown/code-pieces.ts";
import { onDemand } from "@/lib/client/on-demand.ts";

const highlighting = onDemand(() => import("@/lib/client/markdown/highlight.ts"));

function draw(nodes: RootContent[]): ReactNode {
  return nodes.map((node, at) => {
    if (node.type !== "element") return node.type === "text" ? node.value : null;
    return (
      <span key={at} className={[node.properties.className].flat().join(" ")}>
        {draw(node.children)}
      </span>
    );
  });
}

const Piece = memo(function Piece({ piece }: { piece: CodePiece }): ReactNode {
  return <span className="piece block">{draw(piece.nodes)}</span>;
});

export function Lines({ code, language }: { code: string; language: string }): ReactNode {
  const highlighterFor = highlighting.useModule()?.highlighterFor;
  const highlight = useMemo(() => highlighterFor?.(language) ?? plain, [highlighterFor, language]);
  const known = useRef<CodePieces>(undefined);
  known.current = toPieces(known.current, code, highlight);
  const { finished, last } = known.current;
  return [...finished, last].map((piece, at) => <Piece key={at} piece={piece} />);
}

export function CodeBlock({ code, language }: { code: string; language: string }): ReactNode {
  return (
    <div dir="ltr" className="isolate rounded-xl border bg-panel">
      <div className="sticky top-0 z-1 flex items-center justify-between rounded-t-xl bg-panel pt-1 pr-1 pl-4 text-muted text-xs">
        <span className="truncate">{language || "text"}</span>
        <CopyButton text={code} label="Copy code" />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: long lines scroll, also by keyboard. */}
      <pre tabIndex={0} className="overflow-x-auto rounded-b-xl px-4 pt-1 pb-3.5 text-[0.8125rem]/5.5">
        <code className="block w-max">
          <Lines code={code} language={language} />
        </code>
      </pre>
    </div>
  );
}
