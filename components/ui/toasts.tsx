"use client";
import { CircleAlert, X } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { dismissToast, toasts } from "@/lib/client/toast.ts";
import { useStore } from "@/lib/client/use-store.ts";
import { IconButton } from "./button.tsx";

export function Toasts(): ReactNode {
  const shown = useStore(toasts);
  const ref = useRef<HTMLDivElement>(null);
  // A popover that is shown anew lies above any open dialog.
  useEffect(() => {
    ref.current?.togglePopover?.(false);
    ref.current?.togglePopover?.(shown.length > 0);
  }, [shown]);

  return (
    <section aria-label="Notifications">
      <div aria-live="polite" className="sr-only">
        {shown.at(-1)?.tone === "plain" && shown.at(-1)?.text}
      </div>
      <div ref={ref} popover="manual" className="mx-auto mt-14 space-y-2 overflow-visible bg-transparent px-3 text-ink">
        {shown.map((toast) => (
          <div
            key={toast.text}
            className="flex max-w-md animate-appear items-start gap-2.5 rounded-xl border bg-raised py-1.5 pr-1.5 pl-3.5 text-sm shadow-float"
          >
            {toast.tone === "error" && <CircleAlert className="mt-1.5 text-danger" />}
            <p role={toast.tone === "error" ? "alert" : undefined} className="wrap-anywhere grow py-1">
              {toast.text}
            </p>
            <IconButton label="Dismiss" size="sm" onClick={() => dismissToast(toast)}>
              <X />
            </IconButton>
          </div>
        ))}
      </div>
    </section>
  );
}
