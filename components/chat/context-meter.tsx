import type { ReactNode } from "react";
import { cx } from "@/components/ui/cx.ts";
import { formatCount } from "@/lib/client/format.ts";

const NEARLY_FULL = 80;

export function ContextMeter({ tokens, window }: { tokens: number; window?: number }): ReactNode {
  const look = "flex shrink-0 items-center gap-1.5 px-2 text-xs tabular-nums";
  if (!window) {
    return (
      <span className={cx(look, "text-muted")} title="What the model last read and wrote. Set its window in Settings.">
        {formatCount(tokens)} tokens
      </span>
    );
  }
  const percent = Math.min(100, Math.ceil((tokens / window) * 100));
  const words = `Context ${percent}% full: ${formatCount(tokens)} of ${formatCount(window)} tokens`;
  return (
    <span
      role="img"
      aria-label={words}
      title={words}
      className={cx(look, percent < NEARLY_FULL ? "text-muted" : "text-warn")}
    >
      <svg aria-hidden viewBox="0 0 16 16" fill="none" strokeWidth="2.5" className="size-3.5 -rotate-90">
        <circle cx="8" cy="8" r="6.5" className="stroke-line" />
        <circle cx="8" cy="8" r="6.5" stroke="currentColor" pathLength="100" strokeDasharray={`${percent} 100`} />
      </svg>
      <span>
        {percent}%<span className="max-md:hidden"> of context</span>
      </span>
    </span>
  );
}
