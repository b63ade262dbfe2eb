"use client";
import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

type RowProps = { title: string; badges?: ReactNode; detail: ReactNode; children?: ReactNode };

/** The head of a row in a card. `children` are its controls. */
export function RowHead({ title, badges, detail, children }: RowProps): ReactNode {
  return (
    <div className="flex items-center gap-3">
      <div className="min-w-0 grow">
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <h3 dir="auto" className="wrap-anywhere font-medium text-sm">
            {title}
          </h3>
          {badges}
        </div>
        <p className="wrap-anywhere mt-0.5 text-[0.8125rem] text-muted">{detail}</p>
      </div>
      <div className="flex shrink-0 items-center gap-1.5">{children}</div>
    </div>
  );
}

export function Disclosure({ summary, children }: { summary: string; children: ReactNode }): ReactNode {
  return (
    <details className="group/disclosure">
      <summary className="-my-1 -ml-1 flex w-fit list-none items-center gap-1 rounded-md py-1 pr-1 text-[0.8125rem] text-muted hover:text-ink [&::-webkit-details-marker]:hidden">
        <ChevronRight className="transition-transform group-open/disclosure:rotate-90" />
        {summary}
      </summary>
      <div className="mt-3 flex flex-col gap-3">{children}</div>
    </details>
  );
}

export function Code({ children }: { children: ReactNode }): ReactNode {
  return <code className="rounded bg-wash px-1 py-px font-mono text-[0.9em] text-ink">{children}</code>;
}
