import type { ReactNode } from "react";
import { Dialog } from "@/components/ui/dialog.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { describeCalls, describeEnding } from "@/lib/client/chat/endings.ts";
import { chatApi, type Session } from "@/lib/client/chat/session.ts";
import { formatDuration } from "@/lib/client/format.ts";
import { useRemote } from "@/lib/client/use-remote.ts";
import type { RunDetails } from "@/lib/protocol/messages.ts";
import type { Receipt } from "@/lib/protocol/receipt.ts";
import { listWithheld } from "./model-notes.tsx";
import { Timeline } from "./timeline.tsx";

function factsOf(receipt: Receipt): [name: string, value: string][] {
  const { model, startedAt, endedAt, usage, status, withheld } = receipt;
  const tokens = `${usage.inputTokens.toLocaleString()} read, ${usage.outputTokens.toLocaleString()} written`;
  const ending = describeEnding(receipt)?.note ?? (status === "completed" ? "Completed" : "Not yet");
  const without = withheld ? `, without the ${listWithheld(withheld)} that its server refused` : "";
  return [
    ["Model", model ? model + without : "None was asked"],
    ["Started", new Date(startedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" })],
    ["Took", formatDuration((endedAt ?? Date.now()) - startedAt) + (endedAt ? "" : " so far")],
    ["Tokens", usage.estimated ? `${tokens} (estimated)` : tokens],
    ["Ending", [ending, ...describeCalls(receipt)].join(" · ")],
  ];
}

type Props = { session: Session; runId: string; onClose(): void };

export default function DetailsDialog({ session, runId, onClose }: Props): ReactNode {
  const remote = useRemote<RunDetails>(chatApi(session, `/runs/${encodeURIComponent(runId)}`));
  return (
    <Dialog title="About this answer" wide onClose={onClose}>
      <Loaded remote={remote}>
        {(details) => (
          <>
            <dl className="space-y-1.5 text-sm">
              {factsOf(details.receipt).map(([name, value]) => (
                <div key={name} className="flex gap-3">
                  <dt className="w-16 shrink-0 text-muted">{name}</dt>
                  <dd className="wrap-anywhere">{value}</dd>
                </div>
              ))}
            </dl>
            {details.timeline.length > 0 && <Timeline details={details} />}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
