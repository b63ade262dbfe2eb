"use client";
import { X } from "lucide-react";
import { type MouseEvent, type ReactNode, useId, useLayoutEffect, useRef } from "react";
import { createPortal } from "react-dom";
import { useAction } from "@/lib/client/use-action.ts";
import { Button, IconButton } from "./button.tsx";
import { cx } from "./cx.ts";
import { Notice } from "./states.tsx";

type DialogProps = {
  title: string;
  description?: ReactNode;
  wide?: boolean;
  /** No heading and no padding, for a search box with its results. */
  bare?: boolean;
  onClose(): void;
  children: ReactNode;
};

/** The dialog itself is also the target of a press on its scrollbar. */
function isOnBackdrop({ target, currentTarget, clientX: x, clientY: y }: MouseEvent): boolean {
  const { left, right, top, bottom } = currentTarget.getBoundingClientRect();
  return target === currentTarget && (x < left || x > right || y < top || y > bottom);
}

/** The browser's own modal dialog, open for as long as it is rendered. Focus starts on its first field. */
export function Dialog({ title, description, wide, bare, onClose, children }: DialogProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("input:enabled, textarea:enabled, select:enabled")?.focus();
    // Closing, unlike removing, gives the focus back.
    return () => dialog?.close();
  }, []);

  return createPortal(
    <dialog
      ref={ref}
      aria-label={title}
      aria-describedby={description ? id : undefined}
      onClose={(event) => event.target === ref.current && !ref.current.open && onClose()}
      onMouseDown={(event) => isOnBackdrop(event) && onClose()}
      className={cx(
        "mx-auto mt-[8dvh] max-h-[84dvh] w-[calc(100%-1.5rem)] animate-appear rounded-2xl border bg-paper text-ink shadow-float backdrop:bg-scrim",
        wide ? "max-w-2xl" : "max-w-lg",
      )}
    >
      {bare ? (
        children
      ) : (
        <div className="flex flex-col gap-4 p-5">
          <div>
            <div className="flex items-start justify-between gap-3">
              <h2 className="wrap-anywhere font-serif text-xl">{title}</h2>
              <IconButton label="Close" size="sm" className="-mr-1" onClick={onClose}>
                <X />
              </IconButton>
            </div>
            {description && (
              <p id={id} className="wrap-anywhere mt-1 text-muted text-sm">
                {description}
              </p>
            )}
          </div>
          {children}
        </div>
      )}
    </dialog>,
    document.body,
  );
}

export function DialogActions({ children }: { children: ReactNode }): ReactNode {
  return <div className="flex flex-wrap justify-end gap-2 pt-1">{children}</div>;
}

type ConfirmProps = Pick<DialogProps, "title" | "description" | "onClose"> & {
  action: string;
  onConfirm(): Promise<unknown>;
};

/** Asks before something that cannot be undone. It closes when `onConfirm` succeeds, and shows its error if not. */
export function ConfirmDialog({ action, onConfirm, ...dialog }: ConfirmProps): ReactNode {
  const { busy, error, run } = useAction();
  return (
    <Dialog {...dialog}>
      {error && <Notice tone="error">{error}</Notice>}
      <DialogActions>
        <Button onClick={dialog.onClose}>Cancel</Button>
        <Button variant="danger" busy={busy} onClick={() => run(() => onConfirm().then(dialog.onClose))}>
          {action}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
