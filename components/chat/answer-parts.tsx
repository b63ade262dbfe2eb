// biome-ignore-all lint/suspicious/noArrayIndexKey: parts are only ever appended, and most have no id.

import { ChevronRight, CornerDownRight } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import { SubAgentCard } from "@/components/delegation/sub-agent-card.tsx";
import { Prose } from "@/components/markdown/prose.tsx";
import { cx } from "@/components/ui/cx.ts";
import { authorOf, type Session } from "@/lib/client/chat/session.ts";
import { type Turn, textOf } from "@/lib/client/chat/turn.ts";
import type { ChatMessage } from "@/lib/protocol/messages.ts";
import { AnswerPlace } from "./answer-place.tsx";
import { CallCard } from "./call-card.tsx";
import { CallFolds } from "./call-folds.tsx";
import { useSequel } from "./use-sequel.ts";
import { BUBBLE } from "./user-message.tsx";

type Props = { session: Session; turn: Turn; answer: ChatMessage; canAnswer: boolean };

export function AnswerParts({ session, turn, answer, canAnswer }: Props): ReactNode {
  const receipt = answer.metadata;
  const calls = new Map(receipt?.calls.map((call) => [call.id, call]));
  const sequel = useSequel(session, turn);
  const firstText = answer.parts.findIndex((part) => part.type === "text");
  const views = answer.parts.map((part, at) => {
    const growing = "state" in part && part.state === "streaming";
    switch (part.type) {
      case "text":
        return (
          /\S/.test(part.text) && (
            <AnswerPlace key={at} session={session} answer={answer} at={at}>
              <Prose text={part.text} growing={growing} sequel={at === firstText ? sequel : undefined} />
            </AnswerPlace>
          )
        );
      case "reasoning": {
        const thinking = growing && at === answer.parts.length - 1;
        return <Fold key={at} label={thinking ? "Thinking…" : "Reasoning"} text={part.text} growing={growing} />;
      }
      case "data-compaction":
        return <Fold key={at} label="Older turns were summarised for the model" text={part.data.summary} />;
      case "steering-message":
        return <Steer key={at} text={textOf(part)} who={authorOf(session)} />;
      case "dynamic-tool": {
        const call = calls.get(part.toolCallId);
        const card = { session, turn, part, canAnswer: canAnswer && receipt?.status === "blocked" };
        if (!call?.child) return <CallCard key={at} {...card} call={call} />;
        const showAnswer = (own: ChatMessage): ReactNode => (
          <AnswerParts session={session} turn={turn} answer={own} canAnswer={false} />
        );
        // One can be answered while its siblings work.
        const isOpenToAnswers = card.canAnswer || receipt?.status === "running";
        return <SubAgentCard key={at} {...card} call={call} canAnswer={isOpenToAnswers} showAnswer={showAnswer} />;
      }
      default:
        return null;
    }
  });
  return <CallFolds parts={answer.parts}>{views}</CallFolds>;
}

/** Text that is not drawn until the reader unfolds it. */
const Fold = memo(function Fold({
  label,
  text,
  growing,
}: {
  label: string;
  text: string;
  growing?: boolean;
}): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details className="group/fold text-muted text-sm/6" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="flex w-fit items-center gap-1 rounded-md hover:text-ink">
        <ChevronRight className="-ml-1 transition-transform group-open/fold:rotate-90" />
        {label}
      </summary>
      <div className="mt-2 ml-0.75 border-l pl-4">{open && <Prose text={text} growing={growing} />}</div>
    </details>
  );
});

export function Steer({ text, waiting, who }: { text: string; waiting?: boolean; who?: string }): ReactNode {
  return (
    <div className="flex flex-col items-end gap-1">
      <p dir="auto" className={cx(BUBBLE, waiting && "border border-edge border-dashed bg-transparent!")}>
        {text}
      </p>
      <p className="flex items-center gap-1 text-muted text-xs">
        <CornerDownRight className="size-3" />
        {waiting ? "Reaches the model at its next step" : `${who} steered`}
      </p>
    </div>
  );
}
