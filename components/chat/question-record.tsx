import type { ReactNode } from "react";
import { answerInWords } from "@/lib/client/question-form.ts";
import type { AskedQuestion } from "@/lib/protocol/messages.ts";

const WORDS = "wrap-anywhere whitespace-pre-wrap";

export function Said({ lead, words }: { lead: string; words?: string }): ReactNode {
  return (
    <p className={WORDS}>
      <span className="text-muted">{words ? `${lead}: ` : lead}</span>
      <bdi>{words}</bdi>
    </p>
  );
}

/** A question that no longer waits, and what became of it. */
export function QuestionRecord({ asked, who }: { asked: AskedQuestion; who: string }): ReactNode {
  const { message, answer, declined, reason } = asked;
  return (
    <div className="space-y-1 px-3 py-2">
      <p dir="auto" className={WORDS}>
        {message}
      </p>
      {answer === undefined ? (
        <Said lead={declined ? `${who} declined to answer` : "Not answered"} words={reason} />
      ) : (
        <Said lead={`${who} said`} words={answerInWords(asked, answer)} />
      )}
    </div>
  );
}
