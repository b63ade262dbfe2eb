import type { ReactNode } from "react";
import { formatMoment, ownZone } from "@/lib/client/schedules/moments.ts";

export const TIMES_SHOWN = 3;

/** They are shown by the person's own clock, whatever the schedule's `timeZone`. */
export function NextTimes({ times, timeZone }: { times: number[]; timeZone: string }): ReactNode {
  return (
    <div className="flex gap-2 text-[0.8125rem]">
      <span className="shrink-0 text-muted">{timeZone === ownZone() ? "Next" : "Next, your time"}</span>
      <ul aria-label="Next times" className="flex flex-wrap gap-x-4">
        {times.map((time) => (
          <li key={time}>{formatMoment(time)}</li>
        ))}
      </ul>
    </div>
  );
}
