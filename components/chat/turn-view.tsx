import { useChat } from "@ai-sdk/react";
import { memo, type ReactNode } from "react";
import { SourcesContext } from "@/components/sources/sources-context.ts";
import { type AnswerSources, useSources } from "@/components/sources/use-sources.ts";
import type { Session } from "@/lib/client/chat/session.ts";
import type { Turn } from "@/lib/client/chat/turn.ts";
import { onDemand } from "@/lib/client/on-demand.ts";
import type { ChatMessage } from "@/lib/protocol/messages.ts";
import { isActive } from "@/lib/protocol/receipt.ts";
import { ActivityLine } from "./activity-line.tsx";
import { AnswerActions } from "./answer-actions.tsx";
import { AnswerParts, Steer } from "./answer-parts.tsx";
import { Marker, StoppingMarker } from "./marker.tsx";
import { ModelNotes } from "./model-notes.tsx";
import { UserMessage } from "./user-message.tsx";

type Props = {
  session: Session;
  turn: Turn;
  siblings?: string[];
  /** The chat is running, so nothing can begin another run. */
  busy: boolean;
  last: boolean;
  stopping: boolean;
};

const changedFiles = onDemand(() => import("@/components/files/changed-files.tsx"));

function Changes({ answer }: { answer: ChatMessage }): ReactNode {
  const ChangedFiles = changedFiles.useModule()?.default;
  return ChangedFiles && <ChangedFiles answer={answer} />;
}

const sourceList = onDemand(() => import("@/components/sources/source-list.tsx"));

function Sources(sources: Omit<AnswerSources, "known">): ReactNode {
  const SourceList = sourceList.useModule()?.SourceList;
  return SourceList && <SourceList {...sources} />;
}

function endsInSilence({ parts, metadata }: ChatMessage): boolean {
  if (metadata?.status !== "completed" || metadata.reason) return false;
  const lastStep = parts.slice(parts.findLastIndex(({ type }) => type === "step-start") + 1);
  return !lastStep.some((part) => part.type === "text" && /\S/.test(part.text));
}

export const TurnView = memo(function TurnView({ session, turn, siblings, busy, last, stopping }: Props): ReactNode {
  const { messages } = useChat({ chat: turn.chat });
  const question = messages.find((message) => message.role === "user");
  const answer = messages.findLast((message) => message.role === "assistant");
  const { known, cited, uncited } = useSources(session.id, answer);
  const receipt = answer?.metadata;
  const status = receipt?.status ?? "running";
  const active = isActive(status);

  return (
    <article data-run={turn.runId} className="group/turn scroll-mt-4">
      {question && <UserMessage session={session} turn={turn} message={question} busy={busy} />}
      <div className="flex flex-col gap-3 text-[0.9375rem]/6.5">
        <span className="sr-only">Answer:</span>
        <SourcesContext value={known}>
          {answer && <AnswerParts session={session} turn={turn} answer={answer} canAnswer={last && !busy} />}
        </SourcesContext>
        {cited.length + uncited.length > 0 && !active && <Sources cited={cited} uncited={uncited} />}
        {answer && endsInSilence(answer) && <p className="text-muted italic">The model's reply was empty.</p>}
        {receipt && <ModelNotes receipt={receipt} last={last} />}
        {status === "running" && !stopping && <ActivityLine turn={turn} receipt={receipt} />}
        {receipt?.steers.map(({ id, text }) => (
          <Steer key={id} text={text} waiting />
        ))}
        {active && stopping && <StoppingMarker />}
        {receipt && !active && (
          <Marker session={session} turn={turn} receipt={receipt} offering={last && !busy}>
            {receipt.changes && answer && <Changes answer={answer} />}
          </Marker>
        )}
        {answer && status !== "running" && (
          <AnswerActions
            cited={cited}
            session={session}
            turn={turn}
            answer={answer}
            siblings={siblings}
            busy={busy}
            last={last}
          />
        )}
      </div>
    </article>
  );
});
