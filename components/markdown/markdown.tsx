import { memo, type ReactNode, useMemo, useRef } from "react";
import { type GrowingText, grow, NO_TEXT } from "@/lib/client/markdown/growing-text.ts";
import { parse } from "@/lib/client/markdown/parse.ts";
import { cutOffCode, resumeCode, type Sequel } from "@/lib/client/markdown/resumed-code.ts";
import type { Node } from "@/lib/client/markdown/tree.ts";
import { blocks } from "./blocks.tsx";
import { useKeptSelection } from "./use-kept-selection.ts";
import "./markdown.css";

const GROUP = 64;

/** React and the browser's layout step over a finished group as one. */
const Group = memo(
  ({ nodes }: { nodes: Node[] }) => <div className="blocks">{blocks(nodes)}</div>,
  (before, after) => before.nodes.length === after.nodes.length && before.nodes.at(-1) === after.nodes.at(-1),
);

export type MarkdownProps = { text: string; growing?: boolean; sequel?: Sequel };

/** Nodes become React elements, never HTML, so nothing in the text can load or run. */
export const Markdown = memo(function Markdown({ text: written, growing = false, sequel }: MarkdownProps): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  useKeptSelection(frame);
  const cutOff = useMemo(() => sequel && cutOffCode(sequel.earlier), [sequel]);
  const text = sequel
    ? resumeCode(cutOff, { ...sequel, text: written, unfinished: growing || sequel.unfinished })
    : written;
  const known = useRef<GrowingText>(NO_TEXT);
  known.current = growing ? grow(known.current, text) : NO_TEXT;
  // The finished text is read once more as a whole: a link's definition may stand far below its use.
  const nodes = growing ? [...known.current.finished, ...known.current.open] : parse(text);
  const groups = [];
  for (let at = 0; at < nodes.length; at += GROUP) groups.push(<Group key={at} nodes={nodes.slice(at, at + GROUP)} />);
  return (
    <div ref={frame} className="markdown">
      {groups}
    </div>
  );
});
