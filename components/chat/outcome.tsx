import { Ban, Check, CircleAlert, CircleDashed, Hand } from "lucide-react";
import type { ReactNode } from "react";
import { LiveMark, StopMark } from "@/components/ui/marks.tsx";
import type { Outcome } from "@/lib/protocol/receipt.ts";

export const OUTCOMES: Record<Outcome, { words: string; tone: string; icon: ReactNode }> = {
  queued: { words: "Queued", tone: "text-muted", icon: <CircleDashed /> },
  waiting: { words: "Waiting for you", tone: "text-warn", icon: <Hand /> },
  running: { words: "Running", tone: "text-accent", icon: <LiveMark className="mx-0.75" /> },
  done: { words: "Done", tone: "text-muted", icon: <Check className="text-good" /> },
  error: { words: "Failed", tone: "text-danger", icon: <CircleAlert /> },
  denied: { words: "Denied", tone: "text-muted", icon: <Ban /> },
  interrupted: { words: "Interrupted", tone: "text-stop", icon: <StopMark className="mx-0.75" /> },
  "not-started": { words: "Never started", tone: "text-muted", icon: <CircleDashed /> },
};
