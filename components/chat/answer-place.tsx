import { type ReactNode, useMemo } from "react";
import { TextPlaceContext } from "@/components/markdown/text-place.ts";
import type { Session } from "@/lib/client/chat/session.ts";
import type { CallMetadata, ChatMessage } from "@/lib/protocol/messages.ts";

type Props = { session: Session; answer: ChatMessage; at: number; children: ReactNode };

/** Tells the charts and images in one part of an answer which versions of the files they were written for. */
export function AnswerPlace({ session, answer, at, children }: Props): ReactNode {
  const startedAt = answer.metadata?.startedAt ?? Number.POSITIVE_INFINITY;
  const written = answer.parts.slice(0, at).flatMap((part) => {
    const { changes = [], files = [] }: CallMetadata = (part.type === "dynamic-tool" && part.toolMetadata) || {};
    return [...files, ...changes.map(({ file }) => file)];
  });
  // The list is made anew with each token, and only ever grows.
  const place = useMemo(
    () => ({ session, startedAt, written: written.reverse() }),
    [session, startedAt, written.length],
  );
  return <TextPlaceContext value={place}>{children}</TextPlaceContext>;
}
