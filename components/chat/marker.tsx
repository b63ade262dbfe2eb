import { CircleAlert, Play, RotateCcw } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { focusMessageBox } from "@/components/composer/message-box.tsx";
import { WithinBudget } from "@/components/spending/within-budget.tsx";
import { Button } from "@/components/ui/button.tsx";
import { cx } from "@/components/ui/cx.ts";
import { StopMark } from "@/components/ui/marks.tsx";
import { describeCalls, describeEnding } from "@/lib/client/chat/endings.ts";
import { continueRun, regenerate } from "@/lib/client/chat/runs.ts";
import type { Session } from "@/lib/client/chat/session.ts";
import type { Turn } from "@/lib/client/chat/turn.ts";
import type { Receipt } from "@/lib/protocol/receipt.ts";

type Props = { session: Session; turn: Turn; receipt: Receipt; offering: boolean; children?: ReactNode };

const BAND = "flex flex-wrap items-start gap-x-2 rounded-xl p-1.5 pl-3.25 text-sm/6";
const STOPPED = "bg-stop-soft text-stop";
const SQUARE = <StopMark className="mx-0.75 mt-1.75" />;

/**
 * The band under an answer that did not simply complete: why, what became of its calls, and the way on.
 * `children` stand inside it, or alone where there is no band.
 */
export function Marker({ session, turn, receipt, offering, children }: Props): ReactNode {
  const { note, offer } = describeEnding(receipt) ?? {};
  if (!note) return children;

  function goOn(): void {
    focusMessageBox();
    void (offer === "Retry" ? regenerate(session, turn) : continueRun(session));
  }

  const wayOn = (
    <Button size="sm" onClick={goOn} className="ml-auto text-ink">
      {offer === "Retry" ? <RotateCcw className="size-3.5" /> : <Play className="size-3.5" />}
      {offer}
    </Button>
  );

  const advice = (
    <>
      {receipt.reason === "budget" && <p>Your message and all that was written before the cut are kept.</p>}
      {receipt.reason === "provider" && (
        <p className="whitespace-pre-wrap text-ink">
          {receipt.error}{" "}
          <Link href="/settings" prefetch={false} className="link whitespace-nowrap">
            Model settings
          </Link>
        </p>
      )}
    </>
  );

  return (
    <MarkerBand {...{ receipt, note, advice }}>
      {offer && offering && (receipt.reason === "budget" ? <WithinBudget>{wayOn}</WithinBudget> : wayOn)}
      {children && <div className="mt-1.5 -ml-1.75 min-w-0 basis-[calc(100%+--spacing(1.75))]">{children}</div>}
    </MarkerBand>
  );
}

type BandProps = { receipt: Receipt; note: string; advice?: ReactNode; children?: ReactNode };

export function MarkerBand({ receipt, note, advice, children }: BandProps): ReactNode {
  const failed = receipt.status === "failed";
  const tone = receipt.reason === "user" ? STOPPED : failed ? "bg-danger-soft text-danger" : "bg-wash text-muted";
  return (
    <div className={cx(BAND, tone)}>
      <div className="flex min-w-0 grow basis-54 gap-2.5 py-1">
        {failed ? <CircleAlert className="mt-1" /> : SQUARE}
        <div className="wrap-anywhere">
          <strong className="font-semibold">{note}</strong>
          {describeCalls(receipt).map((fact) => (
            <span key={fact} className="text-[0.8125rem] text-muted max-sm:block">
              <span className="max-sm:hidden"> · </span>
              <span className="inline-block">{fact}</span>
            </span>
          ))}
          {advice}
        </div>
      </div>
      {children}
    </div>
  );
}

/** Shown on the click. The marker takes its place when the server has settled the run. */
export function StoppingMarker(): ReactNode {
  return (
    <div className={cx(BAND, STOPPED)}>
      <p className="flex gap-2.5 py-1 font-semibold">{SQUARE}Stopping…</p>
    </div>
  );
}
