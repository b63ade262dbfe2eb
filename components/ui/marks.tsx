import type { ReactNode } from "react";
import { cx } from "./cx.ts";

/** The square of a Stop button, which is also a full stop. It takes the colour of its text. */
export function StopMark({ className }: { className?: string }): ReactNode {
  return <span aria-hidden className={cx("inline-block size-2.5 shrink-0 rounded-xs bg-current", className)} />;
}

/** Something is running. */
export function LiveMark({ className }: { className?: string }): ReactNode {
  return (
    <span
      aria-hidden
      className={cx("inline-block size-2.5 shrink-0 animate-breathe rounded-full bg-accent", className)}
    />
  );
}

export function FullStop(): ReactNode {
  return <span aria-hidden className="ml-[0.08em] inline-block size-[0.24em] rounded-[0.04em] bg-stop" />;
}

export function Wordmark({ className = "text-[1.375rem]" }: { className?: string }): ReactNode {
  return (
    <span className={cx("font-serif tracking-tight", className)}>
      Saywhen
      <FullStop />
    </span>
  );
}
