import type { ReactNode } from "react";
import { Dialog } from "@/components/ui/dialog.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { describeCalls, describeEnding } from "@/lib/client/chat/endings.ts";
import { chatApi, type Session } from "@/lib/client/chat/session.ts";
import { formatDuration } from "@/lib/client/format.ts";
import { formatCost } from "@/lib/client/spending/money.ts";
import { useRemote } from "@/lib/client/use-remote.ts";
import type { RunDetails } from "@/lib/protocol/messages.ts";
import type { Receipt, Usage } from "@/lib/protocol/receipt.ts";
import { Given } from "./given.tsx";
import { listWithheld } from "./model-notes.tsx";
import { Timeline } from "./timeline.tsx";

function describeTokens(usage: Usage): string {
  const part = (count: number | undefined, kind: string): string[] =>
    count ? [`${count.toLocaleString()} ${kind}`] : [];
  const sum = (count: number, kind: string, parts: string[]): string =>
    `${count.toLocaleString()} ${kind}${parts.length > 0 ? ` (${parts.join(", ")})` : ""}`;
  const cache = [
    ...part(usage.cachedInputTokens, "from the cache"),
    ...part(usage.cacheWriteTokens, "put in the cache"),
  ];
  const read = sum(usage.inputTokens, "read", cache);
  const written = sum(usage.outputTokens, "written", part(usage.reasoningTokens, "for reasoning"));
  return `${read}, ${written}${usage.estimated ? " (estimated)" : ""}`;
}

function factsOf(receipt: Receipt): [name: string, value: string][] {
  const { model, startedAt, endedAt, usage, cost, status, withheld } = receipt;
  const ending = describeEnding(receipt)?.note ?? (status === "completed" ? "Completed" : "Not yet");
  const without = withheld ? `, without the ${listWithheld(withheld)} that its server refused` : "";
  return [
    ["Model", model ? model + without : "None was asked"],
    ["Started", new Date(startedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" })],
    ["Took", formatDuration((endedAt ?? Date.now()) - startedAt) + (endedAt ? "" : " so far")],
    ["Tokens", describeTokens(usage)],
    ["Cost", cost ? formatCost(cost) : model ? "Unknown: no price was known for the model" : "None"],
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
            {details.given && <Given given={details.given} at={details.receipt.startedAt} />}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
