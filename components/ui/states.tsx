import { CircleAlert, CircleCheck, Info, LoaderCircle, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { cx } from "./cx.ts";

export function Spinner(): ReactNode {
  return <LoaderCircle className="animate-spin" />;
}

export function Loading({ children = "Loading…" }: { children?: ReactNode }): ReactNode {
  return (
    <p role="status" className="flex items-center justify-center gap-2 p-6 text-muted text-sm">
      <Spinner />
      {children}
    </p>
  );
}

/** `children` say what to do next. */
export function EmptyState({
  title,
  action,
  children,
}: {
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="flex flex-col items-center gap-1 px-4 py-8 text-center text-sm">
      <p className="font-medium">{title}</p>
      {children && <p className="max-w-sm text-balance text-muted">{children}</p>}
      {action && <div className="mt-3">{action}</div>}
    </div>
  );
}

const TONES = {
  info: { Icon: Info, look: "bg-accent-soft text-accent" },
  good: { Icon: CircleCheck, look: "bg-good/10 text-good" },
  warn: { Icon: TriangleAlert, look: "bg-warn-soft text-warn" },
  error: { Icon: CircleAlert, look: "bg-danger-soft text-danger" },
};

type NoticeProps = { tone?: keyof typeof TONES; action?: ReactNode; className?: string; children: ReactNode };

/** A message that stays in its place. An error's `action` is usually "Try again". */
export function Notice({ tone = "info", action, className, children }: NoticeProps): ReactNode {
  const { Icon, look } = TONES[tone];
  return (
    <div
      role={tone === "error" ? "alert" : "status"}
      className={cx("flex flex-wrap items-center gap-x-3 gap-y-2 rounded-xl px-3.5 py-2.5 text-sm", look, className)}
    >
      <div className="flex min-w-0 grow basis-48 gap-2.5">
        <Icon className="mt-0.5" />
        <div className="wrap-anywhere min-w-0 text-ink">{children}</div>
      </div>
      {action}
    </div>
  );
}
