import { Ban, Check, CircleAlert, CircleDashed, Hand } from "lucide-react";
import type { ReactNode } from "react";
import { LiveMark, StopMark } from "@/components/ui/marks.tsx";
import type { Outcome } from "@/lib/protocol/receipt.ts";

type Standing = { words: string; tone: string; icon: ReactNode };

export const OUTCOMES: Record<Outcome, Standing> = {
  queued: { words: "Queued", tone: "text-muted", icon: <CircleDashed /> },
  waiting: { words: "Waiting for you", tone: "text-warn", icon: <Hand /> },
  running: { words: "Running", tone: "text-accent", icon: <LiveMark className="mx-0.75" /> },
  done: { words: "Done", tone: "text-muted", icon: <Check className="text-good" /> },
  error: { words: "Failed", tone: "text-danger", icon: <CircleAlert /> },
  denied: { words: "Denied", tone: "text-muted", icon: <Ban /> },
  interrupted: { words: "Interrupted", tone: "text-stop", icon: <StopMark className="mx-0.75" /> },
  "not-started": { words: "Never started", tone: "text-muted", icon: <CircleDashed /> },
};

/** A call's outcome, with the part that a person had in it. To the model, a declined question is the call's error. */
export function standingOf(outcome: Outcome, approved?: boolean, declined?: boolean): Standing {
  if (declined && outcome === "error") return { ...OUTCOMES.denied, words: "Declined" };
  const standing = OUTCOMES[outcome];
  const saysApproved = approved && (outcome === "done" || outcome === "error" || outcome === "queued");
  return saysApproved ? { ...standing, words: `Approved, ${standing.words.toLowerCase()}` } : standing;
}
