import { memo, useRef } from "react";
import { type GrowingText, grow, NO_TEXT } from "@/lib/client/markdown/growing-text.ts";
import { lex } from "@/lib/client/markdown/lexer.ts";
import { blocks } from "./blocks.tsx";
import "./markdown.css";

/** Tokens become React elements, never HTML, so nothing in the text can load or run. */
export const Markdown = memo(function Markdown({ text, growing }: { text: string; growing: boolean }) {
  const known = useRef<GrowingText>(NO_TEXT);
  known.current = growing ? grow(known.current, text) : NO_TEXT;
  // The finished text is read once more as a whole: a link's definition may stand far below its use.
  const tokens = growing ? [...known.current.finished, ...known.current.open] : lex(text);
  return <div className="markdown">{blocks(tokens)}</div>;
});
