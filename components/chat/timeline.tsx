// biome-ignore-all lint/suspicious/noArrayIndexKey: steps have no id, and the list never changes.
import type { ReactNode } from "react";
import { cx } from "@/components/ui/cx.ts";
import { StopMark } from "@/components/ui/marks.tsx";
import { formatDuration } from "@/lib/client/format.ts";
import type { RunDetails, TimelineEntry } from "@/lib/protocol/messages.ts";
import { OUTCOMES } from "./outcome.tsx";

function describe(entry: TimelineEntry, { cancelledAt, receipt }: RunDetails): string {
  const { startedAt, endedAt } = entry;
  const took = startedAt !== undefined && endedAt !== undefined ? [formatDuration(endedAt - startedAt)] : [];
  if (entry.kind === "call") {
    const isContained = receipt.calls.some(({ id, contained }) => id === entry.id && contained);
    const effects = entry.outcome === "interrupted" && !isContained ? ", may have had effects" : "";
    return [OUTCOMES[entry.outcome].words + effects, ...took].join(" · ");
  }
  if (!entry.cut) return [...(entry.usage ? [`${entry.usage.outputTokens} tokens`] : []), ...took].join(" · ");
  if (cancelledAt === undefined || endedAt === undefined) return ["Broke off", ...took].join(" · ");
  return [`Connection closed ${formatDuration(endedAt - cancelledAt)} after the stop`, ...took].join(" · ");
}

/** Steps and calls as bars on one axis of time, with a line where the run was stopped. */
export function Timeline({ details }: { details: RunDetails }): ReactNode {
  const { receipt, timeline, cancelledAt } = details;
  const end = receipt.endedAt ?? Date.now();
  const place = (at: number) => `${((at - receipt.startedAt) / Math.max(1, end - receipt.startedAt)) * 99}%`;

  return (
    <section className="border-t pt-4 text-sm">
      <h3 className="mb-3 font-medium">Timeline</h3>
      <ol className="space-y-3">
        {timeline.map((entry, at) => (
          <li key={at}>
            <div className="flex flex-wrap items-baseline justify-between gap-x-4">
              <span className={cx("wrap-anywhere", entry.kind === "call" && "font-mono text-[0.8125rem]")}>
                {entry.kind === "call" ? entry.tool : `Request to ${entry.model}`}
              </span>
              <span className="text-muted tabular-nums">{describe(entry, details)}</span>
            </div>
            <div aria-hidden className="relative mt-1 h-1.5 rounded-full bg-wash">
              {entry.startedAt !== undefined && (
                <span
                  className={cx(
                    "absolute inset-y-0 min-w-1 rounded-full",
                    entry.kind === "call" ? "bg-accent" : "bg-edge",
                  )}
                  style={{ left: place(entry.startedAt), right: `calc(100% - ${place(entry.endedAt ?? end)})` }}
                />
              )}
              {cancelledAt !== undefined && (
                <span className="absolute -inset-y-1 w-0.5 bg-stop" style={{ left: place(cancelledAt) }} />
              )}
            </div>
          </li>
        ))}
      </ol>
      {cancelledAt !== undefined && (
        <p className="mt-3 flex items-center justify-end gap-2 text-stop">
          <StopMark />
          Stopped after {formatDuration(cancelledAt - receipt.startedAt)}
        </p>
      )}
    </section>
  );
}
