"use client";
import type { FormEvent, ReactNode } from "react";
import { useAction } from "@/lib/client/use-action.ts";
import { Button } from "./button.tsx";
import { Dialog, DialogActions } from "./dialog.tsx";
import { Notice } from "./states.tsx";

export type Fields = Record<string, string>;

/** Keeps the browser from sending the form, and returns what it holds. */
export function submitted(event: FormEvent<HTMLFormElement>): Fields {
  event.preventDefault();
  return Object.fromEntries(new FormData(event.currentTarget)) as Fields;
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
