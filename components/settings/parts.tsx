"use client";
import { ChevronRight } from "lucide-react";
import type { FormEvent, ReactNode } from "react";
import { Button } from "@/components/ui/button.tsx";
import { Dialog, DialogActions } from "@/components/ui/dialog.tsx";
import { Loading, Notice } from "@/components/ui/states.tsx";
import { useAction } from "./use-action.ts";
import type { Remote } from "./use-remote.ts";

export type Fields = Record<string, string>;

/** Keeps the browser from sending the form, and returns what it holds. */
export function submitted(event: FormEvent<HTMLFormElement>): Fields {
  event.preventDefault();
  return Object.fromEntries(new FormData(event.currentTarget)) as Fields;
}

export function Loaded<T>({ remote, children }: { remote: Remote<T>; children(value: T): ReactNode }): ReactNode {
  const { value, error, reload } = remote;
  const retry = (
    <Button size="sm" onClick={reload}>
      Try again
    </Button>
  );
  return (
    <>
      {error && (
        <Notice tone="error" action={retry}>
          {error}
        </Notice>
      )}
      {value === undefined ? !error && <Loading /> : children(value)}
    </>
  );
}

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

type FormDialogProps = {
  title: string;
  description?: ReactNode;
  action: string;
  onSubmit(fields: Fields): Promise<unknown>;
  onClose(): void;
  children: ReactNode;
};

/** It closes when `onSubmit` succeeds. If not, it shows why, and keeps what was typed. */
export function FormDialog({ action, onSubmit, children, ...dialog }: FormDialogProps): ReactNode {
  const { busy, error, run } = useAction();
  return (
    <Dialog {...dialog}>
      <form
        className="flex flex-col gap-4"
        onSubmit={(event) => run(() => onSubmit(submitted(event)).then(dialog.onClose))}
      >
        {children}
        {error && <Notice tone="error">{error}</Notice>}
        <DialogActions>
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={busy}>
            {action}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
