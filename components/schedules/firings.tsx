import type { ComponentProps, ReactNode } from "react";
import { Disclosure } from "@/components/settings/parts.tsx";
import { ChatLink } from "@/components/ui/chat-link.tsx";
import { Badge } from "@/components/ui/layout.tsx";
import { formatMoment } from "@/lib/client/schedules/moments.ts";
import type { Firing } from "@/lib/protocol/schedules.ts";

type Look = [label: string, tone: ComponentProps<typeof Badge>["tone"]];

const LOOKS: Record<Firing["status"], Look> = {
  starting: ["Waiting to start", "plain"],
  running: ["Running", "accent"],
  blocked: ["Waiting for you", "warn"],
  completed: ["Done", "good"],
  cancelled: ["Stopped", "plain"],
  failed: ["Failed", "error"],
};

const lookOf = ({ status, reason }: Firing): Look =>
  status === "completed" && reason ? ["Reached a limit", "warn"] : LOOKS[status];

function FiringLine({ firing }: { firing: Firing }): ReactNode {
  const { at, status, reason, chatId, chatDeleted } = firing;
  const [label, tone] = lookOf(firing);
  const error = firing.error ?? (reason === "lost" && "The server or its database went away during the run.");
  const when = formatMoment(at);
  return (
    <div className="text-[0.8125rem]">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <Badge tone={tone}>{label}</Badge>
        <span className="text-muted">{when}</span>
        {chatDeleted && <span className="text-muted">Its chat was deleted</span>}
        {!chatDeleted && status !== "starting" && (
          <ChatLink chatId={chatId} className="link" aria-label={`Open chat of ${when}`}>
            Open chat
          </ChatLink>
        )}
      </div>
      {error && <p className="wrap-anywhere mt-1 text-muted">{error}</p>}
    </div>
  );
}

/** The latest, with the earlier ones folded away. */
export function Firings({ firings: [latest, ...earlier] }: { firings: Firing[] }): ReactNode {
  return (
    <>
      {latest && <FiringLine firing={latest} />}
      {earlier.length > 0 && (
        <Disclosure summary={`Earlier runs (${earlier.length})`}>
          {earlier.map((firing) => (
            <FiringLine key={firing.chatId} firing={firing} />
          ))}
        </Disclosure>
      )}
    </>
  );
}
