import { type ReactNode, useEffect, useState } from "react";
import { LiveMark } from "@/components/ui/marks.tsx";
import type { Turn } from "@/lib/client/chat/turn.ts";
import { useStore } from "@/lib/client/use-store.ts";
import type { Activity } from "@/lib/protocol/messages.ts";
import type { Receipt } from "@/lib/protocol/receipt.ts";

function Countdown({ until }: { until: number }): ReactNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 500);
    return () => clearInterval(timer);
  }, []);
  return until > now ? `Trying again in ${Math.ceil((until - now) / 1000)} s.` : "Trying again.";
}

function describe(activity: Activity): ReactNode {
  if (activity.kind === "starting-tools") return "Starting the tools…";
  if (activity.kind === "writing-call") return `Preparing a call to ${activity.tool}…`;
  if (activity.kind === "compacting") return "Summarising older turns to make room…";
  return (
    <>
      <Countdown until={activity.until} /> {activity.message}
    </>
  );
}

/** The round mark of a running answer. Stop turns it into the square. */
export function ActivityLine({ turn, receipt }: { turn: Turn; receipt?: Receipt }): ReactNode {
  const activity = useStore(turn.live, (live) => live.activity);
  if (!activity && receipt?.calls.some((call) => call.outcome === "running")) return null;
  return (
    <p className="wrap-anywhere flex min-h-8 gap-2.5 py-1 text-muted text-sm/6">
      <LiveMark className="mt-1.75" />
      {activity ? <span>{describe(activity)}</span> : <span className="sr-only">Answering…</span>}
    </p>
  );
}
