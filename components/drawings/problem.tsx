import { type ReactNode, useContext } from "react";
import { TextPlaceContext } from "@/components/markdown/text-place.ts";
import { Button } from "@/components/ui/button.tsx";
import { Notice } from "@/components/ui/states.tsx";
import { sendText } from "@/lib/client/chat/runs.ts";
import type { Session } from "@/lib/client/chat/session.ts";
import type { DrawingKind } from "@/lib/client/drawing/job.ts";
import { useStore } from "@/lib/client/use-store.ts";

function FixButton({ session, message }: { session: Session; message: string }): ReactNode {
  const busy = useStore(session.state, ({ status }) => status === "running" || status === "compacting");
  return (
    <Button size="sm" disabled={busy} onClick={() => sendText(session, message)}>
      Ask the model to fix it
    </Button>
  );
}

export function Problem({ kind, problem }: { kind: DrawingKind; problem: string }): ReactNode {
  const session = useContext(TextPlaceContext)?.session;
  const message = `Your ${kind} could not be drawn. ${problem}\n\nPlease correct it.`;
  // Mermaid goes on to quote the line, and to point at the place in it.
  const [first, ...quoted] = problem.split("\n");
  return (
    <Notice tone="warn" action={session && !session.shared && <FixButton session={session} message={message} />}>
      <p className="font-medium">This {kind} could not be drawn.</p>
      <p>{first}</p>
      {quoted.length > 0 && <pre className="mt-1 whitespace-pre-wrap text-muted text-xs">{quoted.join("\n")}</pre>}
    </Notice>
  );
}
