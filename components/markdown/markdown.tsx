import type { Token } from "marked";
import { memo, type ReactNode, useRef } from "react";
import { type GrowingText, grow, NO_TEXT } from "@/lib/client/markdown/growing-text.ts";
import { lex } from "@/lib/client/markdown/lexer.ts";
import { blocks } from "./blocks.tsx";
import { useKeptSelection } from "./use-kept-selection.ts";
import "./markdown.css";

const GROUP = 64;

/** React and the browser's layout step over a finished group as one. */
const Group = memo(
  ({ tokens }: { tokens: Token[] }) => <div className="blocks">{blocks(tokens)}</div>,
  (before, after) => before.tokens.length === after.tokens.length && before.tokens.at(-1) === after.tokens.at(-1),
);

/** Tokens become React elements, never HTML, so nothing in the text can load or run. */
export const Markdown = memo(function Markdown({ text, growing }: { text: string; growing: boolean }): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  useKeptSelection(frame);
  const known = useRef<GrowingText>(NO_TEXT);
  known.current = growing ? grow(known.current, text) : NO_TEXT;
  // The finished text is read once more as a whole: a link's definition may stand far below its use.
  const tokens = growing ? [...known.current.finished, ...known.current.open] : lex(text);
  const groups = [];
  for (let at = 0; at < tokens.length; at += GROUP)
    groups.push(<Group key={at} tokens={tokens.slice(at, at + GROUP)} />);
  return (
    <div ref={frame} className="markdown">
      {groups}
    </div>
  );
});
