import { type KeyboardEvent, type PointerEvent, type ReactNode, useState } from "react";
import { tryStorage } from "@/lib/client/drafts.ts";

const KEY = "saywhen:panel-share";
const [LEAST, USUAL, MOST] = [25, 50, 75];
const STEPS: Record<string, number> = { ArrowLeft: 5, ArrowRight: -5 };

/** How much of the width the panel takes, in percent. The browser remembers it. */
export function useShare(): [number, (share: number) => void] {
  const [share, setShare] = useState(() => Number(tryStorage(() => localStorage.getItem(KEY))) || USUAL);
  function change(wanted: number): void {
    const next = Math.min(MOST, Math.max(LEAST, wanted));
    setShare(next);
    tryStorage(() => localStorage.setItem(KEY, String(next)));
  }
  return [share, change];
}

/** The panel's edge. It is dragged, or moved with the arrow keys, and a double click puts it back. */
export function Resizer({ share, onChange }: { share: number; onChange(share: number): void }): ReactNode {
  function drag({ currentTarget, pointerId, clientX }: PointerEvent<HTMLElement>): void {
    const whole = currentTarget.closest("main")?.getBoundingClientRect();
    if (whole && currentTarget.hasPointerCapture(pointerId)) onChange(((whole.right - clientX) / whole.width) * 100);
  }
  function step({ key }: KeyboardEvent): void {
    if (STEPS[key]) onChange(share + STEPS[key]);
  }
  return (
    <hr
      tabIndex={0}
      aria-label="Width of the file panel"
      aria-orientation="vertical"
      aria-valuemin={LEAST}
      aria-valuemax={MOST}
      aria-valuenow={Math.round(share)}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={drag}
      onKeyDown={step}
      onDoubleClick={() => onChange(USUAL)}
      className="absolute inset-y-0 -left-0.75 z-2 h-auto w-1.5 cursor-col-resize touch-none select-none border-0 outline-none transition-colors hover:bg-accent/40 focus-visible:bg-accent active:bg-accent"
    />
  );
}
