import type { ComponentProps, ReactNode } from "react";
import { cx } from "./cx.ts";

type SectionProps = { id?: string; title: string; description?: ReactNode; action?: ReactNode; children: ReactNode };

export function Section({ id, title, description, action, children }: SectionProps): ReactNode {
  return (
    <section id={id} aria-label={title} className="flex scroll-mt-6 flex-col gap-4">
      <div className="flex flex-wrap items-end justify-between gap-3">
        <div className="min-w-0 grow basis-56">
          <h2 className="font-serif text-xl">{title}</h2>
          {description && <p className="mt-0.5 text-muted text-sm">{description}</p>}
        </div>
        {action}
      </div>
      {children}
    </section>
  );
}

/** Each child is a padded row, with a line between rows. */
export function Card({ className, ...props }: ComponentProps<"div">): ReactNode {
  return <div className={cx("divide-y rounded-xl border bg-raised *:p-4", className)} {...props} />;
}

const BADGES = {
  plain: "bg-wash text-muted",
  accent: "bg-accent-soft text-accent",
  good: "bg-good/10 text-good",
  warn: "bg-warn-soft text-warn",
  error: "bg-danger-soft text-danger",
};

export function Badge({ tone = "plain", children }: { tone?: keyof typeof BADGES; children: ReactNode }): ReactNode {
  return (
    <span
      className={cx(
        "inline-flex shrink-0 items-center gap-1 rounded-md px-1.5 py-0.5 font-medium text-xs",
        BADGES[tone],
      )}
    >
      {children}
    </span>
  );
}

/** `value` runs from 0 to 1. */
export function ProgressBar({ label, value }: { label: string; value: number }): ReactNode {
  return (
    <progress
      aria-label={label}
      value={value}
      className="block h-1.5 w-full appearance-none overflow-hidden rounded-full bg-line [&::-moz-progress-bar]:bg-accent [&::-webkit-progress-bar]:bg-line [&::-webkit-progress-value]:bg-accent"
    />
  );
}
