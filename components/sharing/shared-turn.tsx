import { memo, type ReactNode } from "react";
import { AnswerParts } from "@/components/chat/answer-parts.tsx";
import { MarkerBand } from "@/components/chat/marker.tsx";
import { UserMessage } from "@/components/chat/user-message.tsx";
import { SourceList } from "@/components/sources/source-list.tsx";
import { type ShownSource, SourcesContext } from "@/components/sources/sources-context.ts";
import { CopyButton } from "@/components/ui/copy-button.tsx";
import { describeEnding } from "@/lib/client/chat/endings.ts";
import type { Session } from "@/lib/client/chat/session.ts";
import { type Turn, textOf } from "@/lib/client/chat/turn.ts";
import { citedIn, referenceTo, sourcesOf } from "@/lib/protocol/citations.ts";
import type { Receipt } from "@/lib/protocol/receipt.ts";

/** In place of the notes that speak to the chat's owner. */
const READERS_NOTES: Partial<Record<NonNullable<Receipt["reason"]>, string>> = {
  user: "The author stopped this answer",
  superseded: "Set aside for the next message",
  budget: "Stopped at a spending limit",
};

type Props = { session: Session; turn: Turn; known: ShownSource[] };

export const SharedTurn = memo(function SharedTurn({ session, turn, known }: Props): ReactNode {
  const [question, answer] = turn.chat.messages;
  const receipt = answer?.metadata;
  if (!question || !answer || !receipt) return null;
  const numbers = citedIn(textOf(answer));
  const own = new Set(sourcesOf(answer).map(({ number }) => number));
  const cited = known.filter(({ number }) => numbers.has(number));
  const uncited = known.filter(({ number }) => !numbers.has(number) && own.has(number));
  const note = (receipt.reason && READERS_NOTES[receipt.reason]) ?? describeEnding(receipt)?.note;
  const text = [textOf(answer), ...cited.map(referenceTo)].join("\n\n");
  return (
    <article className="group/turn">
      <UserMessage session={session} turn={turn} message={question} busy />
      <div className="flex flex-col gap-3 text-[0.9375rem]/6.5">
        <span className="sr-only">Answer:</span>
        <SourcesContext value={known}>
          <AnswerParts session={session} turn={turn} answer={answer} canAnswer={false} />
        </SourcesContext>
        {cited.length + uncited.length > 0 && <SourceList cited={cited} uncited={uncited} />}
        {note && <MarkerBand receipt={receipt} note={note} />}
        <div className="-mt-1 -ml-1.5 flex items-center">
          {text && <CopyButton text={text} label="Copy the answer" />}
          {receipt.model && (
            <span className="ml-auto truncate pl-2 text-muted text-xs">
              <span className="sr-only">Answered by </span>
              {receipt.model}
            </span>
          )}
        </div>
      </div>
    </article>
  );
});
