import type { ReactNode } from "react";
import { cx } from "@/components/ui/cx.ts";
import { activeRuns, countWaiting } from "@/lib/client/active-runs.ts";
import { useStore } from "@/lib/client/use-store.ts";

/** How many approvals and questions wait, if any do. */
export function WaitingCount({ id, className }: { id?: string; className?: string }): ReactNode {
  const count = useStore(activeRuns, countWaiting);
  if (count === 0) return null;
  return (
    <span
      className={cx("min-w-4.5 rounded-full bg-warn px-1 text-center font-semibold text-paper text-xs/4.5", className)}
    >
      {count}
      {id && (
        <span id={id} hidden>
          {count} waiting for you
        </span>
      )}
    </span>
  );
}
