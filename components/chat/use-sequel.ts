import { useMemo } from "react";
import type { Session } from "@/lib/client/chat/session.ts";
import { receiptOf, type Turn, textOf } from "@/lib/client/chat/turn.ts";
import type { Answer, Sequel } from "@/lib/client/markdown/resumed-code.ts";
import { useStore } from "@/lib/client/use-store.ts";

const GO_ON = /^\W*(please )?(continue|go on|keep going)\W*(please\W*)?$/i;

/** Only an answer that ended as the model meant it to has no reason for its ending. */
const wasCutOff = (turn: Turn | undefined): boolean => receiptOf(turn)?.reason != null;

function toAnswer(turn: Turn): Answer {
  const [question, answer] = turn.chat.messages;
  return {
    text: answer?.parts.findLast((part) => part.type === "text")?.text ?? "",
    unfinished: wasCutOff(turn),
    askedToGoOn: question !== undefined && GO_ON.test(textOf(question)),
  };
}

export function useSequel(session: Session, turn: Turn): Sequel | undefined {
  const turns = useStore(session.state, ({ turns }) => (wasCutOff(turns[turns.indexOf(turn) - 1]) ? turns : undefined));
  const { unfinished, askedToGoOn } = toAnswer(turn);
  return useMemo(() => {
    if (!turns) return undefined;
    const before = turns.slice(0, turns.indexOf(turn));
    const earlier = before.slice(before.findLastIndex((other) => !wasCutOff(other)) + 1).map(toAnswer);
    return { earlier, unfinished, askedToGoOn };
  }, [turns, turn, unfinished, askedToGoOn]);
}
