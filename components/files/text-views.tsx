import { type ReactNode, useEffect, useRef, useState } from "react";
import { useFollow } from "@/components/chat/use-follow.ts";
import { Lines } from "@/components/markdown/code-block.tsx";
import { Markdown } from "@/components/markdown/markdown.tsx";
import { cx } from "@/components/ui/cx.ts";
import { Notice } from "@/components/ui/states.tsx";
import { extensionOf } from "./formats.ts";

/** In characters. Drawing more would hold the page up. */
const LONGEST_DRAWN = 400_000;

type TextProps = { text: string; growing?: boolean };

/** Scrolls a text, and stays at its end while it grows, until the reader scrolls up. */
function TextScroller({ text, growing, draw }: TextProps & { draw(text: string): ReactNode }): ReactNode {
  const ref = useRef<HTMLDivElement>(null);
  const [beganGrowing] = useState(growing);
  const nothing = useRef(null);
  const { release } = useFollow(beganGrowing ? ref : nothing);
  useEffect(() => void (growing || release()), [growing, release]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <div ref={ref} tabIndex={0} className="relative min-h-0 grow overflow-y-auto overflow-x-hidden -outline-offset-2">
      <div>
        {text || growing ? draw(text.slice(0, LONGEST_DRAWN)) : <p className="p-5 text-muted text-sm">It is empty.</p>}
        {text.length > LONGEST_DRAWN && <Notice className="m-3">This is the start. Download it for the rest.</Notice>}
      </div>
    </div>
  );
}

export function Document(props: TextProps): ReactNode {
  const draw = (text: string): ReactNode => (
    <div className="mx-auto max-w-3xl px-5 py-6 text-[0.9375rem]/6.5 sm:px-8">
      <Markdown text={text} growing={props.growing} />
    </div>
  );
  return <TextScroller {...props} draw={draw} />;
}

/** The editor has the same, so that the text stays in place when editing begins. */
export const SOURCE_TEXT = "px-5 py-4 font-mono text-[0.8125rem]/5.5 [tab-size:4]";

export function Source({ name, ...props }: TextProps & { name: string }): ReactNode {
  const draw = (text: string): ReactNode => (
    <pre className={cx(SOURCE_TEXT, "wrap-anywhere whitespace-pre-wrap")}>
      <Lines code={text} language={extensionOf(name)} />
    </pre>
  );
  return <TextScroller {...props} draw={draw} />;
}
