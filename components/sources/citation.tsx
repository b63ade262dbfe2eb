// biome-ignore-all lint/suspicious/noArrayIndexKey: text only grows at its end, so a piece's place is its identity.
import { Popover } from "radix-ui";
import { type PointerEvent, type ReactNode, useContext, useId, useRef, useState } from "react";
import { CITATIONS, labelOf, numbersIn } from "@/lib/protocol/citations.ts";
import { CitedContext, type ShownSource } from "./cited.ts";
import { SourceLink } from "./source-link.tsx";

/** Time for the pointer to cross from the mark to its passage. */
const LINGER_MS = 200;

function Mark({ source }: { source: ShownSource }): ReactNode {
  const [open, setOpen] = useState(false);
  const id = useId();
  const mark = useRef<HTMLButtonElement>(null);
  const card = useRef<HTMLDivElement>(null);
  const leaving = useRef<ReturnType<typeof setTimeout>>(undefined);
  function show(): void {
    clearTimeout(leaving.current);
    setOpen(true);
  }
  function leave({ pointerType }: PointerEvent): void {
    if (pointerType === "mouse") leaving.current = setTimeout(() => setOpen(false), LINGER_MS);
  }
  function enterCard(): void {
    show();
    card.current?.querySelector("a")?.focus();
  }
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Anchor asChild>
        <button
          ref={mark}
          type="button"
          aria-label={`Source ${source.number}: ${labelOf(source)}`}
          aria-expanded={open}
          aria-describedby={open ? id : undefined}
          className="mx-px rounded-md bg-accent-soft px-1 align-[0.2em] font-medium text-[0.6875rem]/4 text-ink tabular-nums"
          onPointerEnter={({ pointerType }) => pointerType === "mouse" && show()}
          onPointerLeave={leave}
          onFocus={show}
          onClick={enterCard}
        >
          {/* Unseen, but copied with a selection. */}
          <span className="text-[0px]">[</span>
          {source.number}
          <span className="text-[0px]">]</span>
        </button>
      </Popover.Anchor>
      <Popover.Portal>
        <Popover.Content
          ref={card}
          aria-label={`Source ${source.number}`}
          sideOffset={6}
          collisionPadding={12}
          className="z-50 flex w-96 max-w-[calc(100vw-1.5rem)] flex-col gap-1.5 rounded-xl border bg-raised p-3 text-sm shadow-lg"
          onPointerEnter={show}
          onPointerLeave={leave}
          onOpenAutoFocus={(event) => event.preventDefault()}
          onCloseAutoFocus={(event) => event.preventDefault()}
          onInteractOutside={(event) => mark.current?.contains(event.target as Node) && event.preventDefault()}
          onEscapeKeyDown={() => card.current?.contains(document.activeElement) && mark.current?.focus()}
        >
          <SourceLink source={source} />
          <p id={id} dir="auto" className="wrap-anywhere line-clamp-[14] text-muted">
            {source.passage}
          </p>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

/** Plain text, with a mark for each citation of a source that was found. */
export function CitingText({ text }: { text: string }): ReactNode {
  const cited = useContext(CitedContext);
  if (cited.length === 0) return text;
  return text.split(CITATIONS).map((piece, at) => {
    if (at % 2 === 0) return piece;
    const numbers = numbersIn(piece);
    const sources = numbers.map((wanted) => cited.find(({ number }) => number === wanted));
    if (!sources.some(Boolean)) return piece;
    return sources.map((source, place) => (source ? <Mark key={place} source={source} /> : `[${numbers[place]}]`));
  });
}
