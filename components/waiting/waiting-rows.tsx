"use client";
import { Hand } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { cx } from "@/components/ui/cx.ts";
import { StopMark } from "@/components/ui/marks.tsx";
import { overlayOnDemand } from "@/components/ui/overlay-on-demand.tsx";
import { SIDEBAR_ROW } from "@/components/ui/sidebar-row.ts";
import { activeRuns, countWaiting, followActiveRuns } from "@/lib/client/active-runs.ts";
import { stopEverything } from "@/lib/client/stop-everything.ts";
import { runningHere } from "@/lib/client/tab-chats.ts";
import { toast, toastError } from "@/lib/client/toast.ts";
import { useAction } from "@/lib/client/use-action.ts";
import { useStore } from "@/lib/client/use-store.ts";
import { WaitingCount } from "./waiting-count.tsx";

const WaitingDialog = overlayOnDemand(() => import("./waiting-dialog.tsx"));

/** "Waiting for you", and above it "Stop everything" while anything runs. At the sidebar's foot, that moves no other row. */
export function WaitingRows(): ReactNode {
  useEffect(followActiveRuns, []);
  const count = useStore(activeRuns, countWaiting);
  const runsAnywhere = useStore(activeRuns, (runs) => runs.some(({ status }) => status === "running"));
  const runsHere = useStore(runningHere, ({ size }) => size > 0);
  const [open, setOpen] = useState(false);
  const { busy, run } = useAction();
  const waitingButton = useRef<HTMLButtonElement>(null);

  function stop(): void {
    // This button is about to go.
    waitingButton.current?.focus();
    void run(() => stopEverything().then(toast, toastError));
  }

  return (
    <>
      {(runsAnywhere || runsHere || busy) && (
        <button type="button" disabled={busy} onClick={stop} className={cx(SIDEBAR_ROW, "font-medium text-stop")}>
          <StopMark className="mx-0.75" />
          {busy ? "Stopping everything…" : "Stop everything"}
        </button>
      )}
      <button
        ref={waitingButton}
        type="button"
        aria-haspopup="dialog"
        onPointerEnter={WaitingDialog.preload}
        onClick={() => setOpen(true)}
        className={cx(SIDEBAR_ROW, count > 0 && "font-medium")}
      >
        <Hand className={count > 0 ? "text-warn" : undefined} />
        <span className="grow">Waiting for you</span> <WaitingCount />
      </button>
      {open && <WaitingDialog onClose={() => setOpen(false)} />}
    </>
  );
}
