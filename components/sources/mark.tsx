import { Popover } from "radix-ui";
import { type PointerEvent, type ReactNode, useId, useRef, useState } from "react";
import { labelOf } from "@/lib/protocol/citations.ts";
import { SourceLink } from "./source-link.tsx";
import type { ShownSource } from "./sources-context.ts";

/** Time for the pointer to cross from the mark to its passage. */
const LINGER_MS = 200;

/** A citation. Hover and focus show its passage, and a click or Enter moves into it. */
export function Mark({ source }: { source: ShownSource }): ReactNode {
  const [open, setOpen] = useState(false);
  const id = useId();
  const mark = useRef<HTMLButtonElement>(null);
  const card = useRef<HTMLDivElement>(null);
  const leaving = useRef<ReturnType<typeof setTimeout>>(undefined);
  function show(): void {
    clearTimeout(leaving.current);
    setOpen(true);
  }
  /** The card is about to go, and the focus must not go with it. */
  function backToMark(): void {
    if (card.current?.contains(document.activeElement)) mark.current?.focus();
    setOpen(false);
  }
  function leave({ pointerType }: PointerEvent): void {
    if (pointerType === "mouse") leaving.current = setTimeout(backToMark, LINGER_MS);
  }
  function enterCard(): void {
    show();
    card.current?.querySelector<HTMLElement>("a, button, p")?.focus();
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
          className="z-50 flex max-h-(--radix-popover-content-available-height) w-96 max-w-[calc(100vw-1.5rem)] flex-col gap-1.5 rounded-xl border bg-raised p-3 text-sm shadow-lg"
          onPointerEnter={show}
          onPointerLeave={leave}
          onOpenAutoFocus={(event) => event.preventDefault()}
          onCloseAutoFocus={(event) => event.preventDefault()}
          onInteractOutside={(event) => mark.current?.contains(event.target as Node) && event.preventDefault()}
          onEscapeKeyDown={backToMark}
        >
          <SourceLink source={source} onOpen={backToMark} />
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long passage is scrolled by keyboard. */}
          <p id={id} dir="auto" tabIndex={0} className="wrap-anywhere max-h-56 min-h-0 overflow-y-auto text-muted">
            {source.passage}
          </p>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
