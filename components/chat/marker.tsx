import { CircleAlert, Play, RotateCcw } from "lucide-react";
import Link from "next/link";
import { focusMessageBox } from "@/components/composer/message-box.tsx";
import { Button } from "@/components/ui/button.tsx";
import { cx } from "@/components/ui/cx.ts";
import { StopMark } from "@/components/ui/marks.tsx";
import { describeCalls, describeEnding } from "@/lib/client/chat/endings.ts";
import { continueRun, regenerate } from "@/lib/client/chat/runs.ts";
import type { Session } from "@/lib/client/chat/session.ts";
import type { Turn } from "@/lib/client/chat/turn.ts";
import type { Receipt } from "@/lib/protocol/receipt.ts";

type Props = { session: Session; turn: Turn; receipt: Receipt; offering: boolean };

const ROW = "flex min-h-8 flex-wrap items-center gap-x-3 gap-y-2 text-sm/6";
const RULE = "h-px min-w-4 grow bg-current opacity-30";

/** The line under an answer that did not simply complete: why, what became of its calls, and the way on. */
export function Marker({ session, turn, receipt, offering }: Props) {
  const { note, offer } = describeEnding(receipt) ?? {};
  if (!note) return null;
  const tone = receipt.reason === "user" ? "text-stop" : receipt.status === "failed" ? "text-danger" : "text-muted";

  function goOn() {
    focusMessageBox();
    void (offer === "Retry" ? regenerate(session, turn) : continueRun(session));
  }

  return (
    <div>
      <div className={cx(ROW, tone)}>
        <p className="flex gap-2.5">
          {receipt.status === "failed" ? <CircleAlert className="-mx-0.75 mt-1" /> : <StopMark className="mt-1.75" />}
          <span>
            <strong className="font-semibold">{note}</strong>
            {describeCalls(receipt).map((fact) => (
              <span key={fact} className="text-muted max-sm:block">
                <span className="max-sm:hidden"> · </span>
                {fact}
              </span>
            ))}
          </span>
        </p>
        <div className="flex grow items-center gap-3">
          <span className={RULE} />
          {offer && offering && (
            <Button size="sm" onClick={goOn} className="text-ink">
              {offer === "Retry" ? <RotateCcw className="size-3.5" /> : <Play className="size-3.5" />}
              {offer}
            </Button>
          )}
        </div>
      </div>
      {receipt.reason === "provider" && (
        <p className="wrap-anywhere mt-1 whitespace-pre-wrap pl-5 text-sm/6">
          {receipt.error}{" "}
          <Link href="/settings" prefetch={false} className="link whitespace-nowrap">
            Model settings
          </Link>
        </p>
      )}
    </div>
  );
}

/** Shown on the click. The marker takes its place when the server has settled the run. */
export function StoppingMarker() {
  return (
    <div className={cx(ROW, "text-stop")}>
      <p className="flex items-center gap-2.5 font-semibold">
        <StopMark />
        Stopping…
      </p>
      <span className={RULE} />
    </div>
  );
}
