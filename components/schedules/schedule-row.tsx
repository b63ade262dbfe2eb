import { Pause, Pencil, Play, Trash2 } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { ConfirmDialog } from "@/components/ui/dialog.tsx";
import { Badge } from "@/components/ui/layout.tsx";
import { Menu } from "@/components/ui/menu.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { api, hasStatus } from "@/lib/client/api.ts";
import type { JsonOptions } from "@/lib/client/http.ts";
import { formatMoment, ownZone } from "@/lib/client/schedules/moments.ts";
import { describeCron } from "@/lib/client/schedules/plain-times.ts";
import { toastError } from "@/lib/client/toast.ts";
import { cronTimes } from "@/lib/protocol/cron.ts";
import { isActive } from "@/lib/protocol/receipt.ts";
import { FAILURES_TO_PAUSE } from "@/lib/protocol/schedule-limits.ts";
import type { PausedBy, Schedule } from "@/lib/protocol/schedules.ts";
import { Firings } from "./firings.tsx";
import { NextTimes, TIMES_SHOWN } from "./next-times.tsx";

const WHY_PAUSED: Partial<Record<PausedBy, string>> = {
  failures: `It paused itself after failing ${FAILURES_TO_PAUSE} times in a row. Resume it when the cause is fixed.`,
  import: "It came with an import. Check it, and then resume it.",
  suspension: "It was paused when your account was suspended. Resume it if you still want it.",
};

function describeTimes({ cron, at = 0, timeZone }: Schedule): string {
  if (!cron) return `Once, on ${formatMoment(at)}`;
  return timeZone === ownZone() ? describeCron(cron) : `${describeCron(cron)} (${timeZone})`;
}

function Upcoming({ schedule: { cron, timeZone, next, firings } }: { schedule: Schedule }): ReactNode {
  if (next === undefined) return null;
  const last = firings[0]?.status;
  if (next < Date.now() && last && (last === "starting" || isActive(last))) {
    return <p className="text-[0.8125rem] text-muted">The next run is due, and begins when the last one has ended.</p>;
  }
  if (!cron) return null;
  const later = cronTimes(cron, timeZone, Math.max(next, Date.now()), TIMES_SHOWN - 1);
  return <NextTimes times={[next, ...later]} timeZone={timeZone} />;
}

type Props = { schedule: Schedule; onEdit(): void; reload(): Promise<unknown> };

export function ScheduleRow({ schedule, onEdit, reload }: Props): ReactNode {
  const { id, text, paused, pausedBy, next, firings } = schedule;
  const [deleting, setDeleting] = useState(false);
  const headingId = useId();
  const path = `/api/schedules/${id}`;
  const isOver = !paused && next === undefined;
  const whyPaused = pausedBy && WHY_PAUSED[pausedBy];

  // Each of these is safe to send twice. A toast outlasts this row, which goes if another tab has deleted the schedule.
  const send = (to: string, options: JsonOptions): Promise<unknown> => api(to, options).catch(toastError).then(reload);

  async function remove(): Promise<void> {
    await api(path, { method: "DELETE" }).catch((error: unknown) => hasStatus(error, 404) || Promise.reject(error));
    await reload();
  }

  return (
    <article aria-labelledby={headingId} className="flex flex-col gap-2.5">
      <div>
        <h3 id={headingId} dir="auto" className="wrap-anywhere line-clamp-2 font-medium text-sm">
          {text}
        </h3>
        <p className="wrap-anywhere mt-0.5 flex flex-wrap items-center gap-x-2 text-[0.8125rem] text-muted">
          {describeTimes(schedule)}
          {paused && <Badge tone="warn">Paused</Badge>}
        </p>
      </div>
      {whyPaused && <Notice tone="warn">{whyPaused}</Notice>}
      <Upcoming schedule={schedule} />
      <Firings firings={firings} />
      <div className="flex items-center gap-1.5">
        <Button size="sm" onClick={() => send(`${path}/run`, { method: "POST" })}>
          Run now
        </Button>
        {!isOver && (
          <Button size="sm" onClick={() => send(path, { method: "PATCH", body: { paused: !paused } })}>
            {paused ? <Play /> : <Pause />}
            {paused ? "Resume" : "Pause"}
          </Button>
        )}
        <Menu
          label="Edit or delete"
          items={[
            { label: "Edit", icon: <Pencil />, onSelect: onEdit },
            { label: "Delete", icon: <Trash2 />, danger: true, onSelect: () => setDeleting(true) },
          ]}
        />
      </div>
      {deleting && (
        <ConfirmDialog
          title="Delete this schedule?"
          description="It will not run again. Its chats stay, and a run that has begun goes on until you stop it."
          action="Delete"
          onConfirm={remove}
          onClose={() => setDeleting(false)}
        />
      )}
    </article>
  );
}
