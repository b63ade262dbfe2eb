import type { ReactNode } from "react";
import { SelectField, TextField } from "@/components/ui/fields.tsx";
import { asFieldValue, ownZone } from "@/lib/client/schedules/moments.ts";
import {
  cronOf,
  DAYS_OF_MONTH,
  type PlainTimes,
  plainTimesOf,
  type Repeat,
  USUAL_TIMES,
  WEEKDAYS,
} from "@/lib/client/schedules/plain-times.ts";
import { cronTimes } from "@/lib/protocol/cron.ts";
import { messageOf } from "@/lib/protocol/errors.ts";
import type { Schedule, ScheduleChanges } from "@/lib/protocol/schedules.ts";
import { NextTimes, TIMES_SHOWN } from "./next-times.tsx";

/** What the fields hold, those that are not shown included. */
export type When = Omit<PlainTimes, "repeat"> & {
  repeat: Repeat | "once" | "cron";
  once: string;
  cron: string;
  timeZone: string;
};

const REPEATS: Record<When["repeat"], string> = {
  weekdays: "Weekdays",
  daily: "Every day",
  weekly: "Every week",
  monthly: "Every month",
  hourly: "Every hour",
  once: "Once",
  cron: "As a cron line",
};

export function whenOf({ cron, at, timeZone = ownZone() }: Partial<Schedule> = {}): When {
  const once = asFieldValue(at ?? Date.now() + 3_600_000);
  const usual = { ...USUAL_TIMES, once, cron: cron ?? cronOf(USUAL_TIMES), timeZone };
  if (at !== undefined) return { ...usual, repeat: "once" };
  return { ...usual, ...(plainTimesOf(usual.cron) ?? { repeat: "cron" }) };
}

export function timesOf({
  repeat,
  once,
  cron,
  timeZone,
  ...plain
}: When): Pick<ScheduleChanges, "cron" | "at" | "timeZone"> {
  if (repeat === "once") return { at: new Date(once).getTime(), timeZone: ownZone() };
  return { cron: repeat === "cron" ? cron : cronOf({ ...plain, repeat }), timeZone };
}

function Preview({ when }: { when: When }): ReactNode {
  const { cron } = timesOf(when);
  if (!cron || (when.repeat !== "cron" && !when.time)) return null;
  let problem = "That day never comes.";
  try {
    const times = cronTimes(cron, when.timeZone, Date.now(), TIMES_SHOWN);
    if (times.length > 0) return <NextTimes times={times} timeZone={when.timeZone} />;
  } catch (error) {
    problem = messageOf(error);
  }
  return <p className="wrap-anywhere text-[0.8125rem] text-danger">{problem}</p>;
}

const optionsOf = (labels: [value: string, label: string][]): ReactNode =>
  labels.map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));

export function WhenFields({ when, onChange }: { when: When; onChange(when: When): void }): ReactNode {
  const { repeat } = when;
  const bound = (name: keyof When): { value: string; onChange(event: { target: { value: string } }): void } => ({
    value: when[name],
    onChange: ({ target }) => onChange({ ...when, [name]: target.value }),
  });
  // A change to a cron line begins with the line of the plain choice.
  const setRepeat = (to: string): void =>
    onChange({ ...when, cron: timesOf(when).cron ?? when.cron, repeat: to as When["repeat"] });
  const zones = [...new Set([when.timeZone, ownZone(), "UTC", ...Intl.supportedValuesOf("timeZone")])].sort();
  return (
    <div className="flex flex-col gap-2">
      <div className="grid grid-cols-2 gap-3">
        <SelectField label="When" value={repeat} onChange={({ target }) => setRepeat(target.value)}>
          {optionsOf(Object.entries(REPEATS))}
        </SelectField>
        {repeat === "weekly" && (
          <SelectField label="On" {...bound("weekday")}>
            {optionsOf(Object.entries(WEEKDAYS))}
          </SelectField>
        )}
        {repeat === "monthly" && (
          <SelectField label="On" {...bound("day")}>
            {optionsOf(DAYS_OF_MONTH.map((day) => [day, day === "L" ? "The last day" : `Day ${day}`]))}
          </SelectField>
        )}
        {!["hourly", "once", "cron"].includes(repeat) && (
          <TextField label="At" type="time" required {...bound("time")} />
        )}
        {repeat === "cron" && (
          <TextField
            label="Cron line"
            required
            maxLength={200}
            autoComplete="off"
            spellCheck={false}
            {...bound("cron")}
          />
        )}
        {repeat === "once" ? (
          <TextField
            label="Date and time"
            type="datetime-local"
            required
            className="max-sm:col-span-2"
            {...bound("once")}
          />
        ) : (
          <SelectField label="Time zone" className="odd:col-span-2" {...bound("timeZone")}>
            {optionsOf(zones.map((zone) => [zone, zone.replaceAll("_", " ")]))}
          </SelectField>
        )}
      </div>
      <div aria-live="polite">
        <Preview when={when} />
      </div>
    </div>
  );
}
