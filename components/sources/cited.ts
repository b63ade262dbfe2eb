import { createContext, useMemo } from "react";
import { textOf } from "@/lib/client/chat/turn.ts";
import { useRemote } from "@/lib/client/use-remote.ts";
import { citedIn, sourcesOf } from "@/lib/protocol/citations.ts";
import type { ChatMessage } from "@/lib/protocol/messages.ts";
import type { BranchSources, Source } from "@/lib/protocol/sources.ts";

export type ShownSource = Source & { isDeleted: boolean };

/** The sources that an answer cites, by number. A mark that names any other number stays text. */
export const CitedContext = createContext<ShownSource[]>([]);

/** The server is asked only about an earlier turn's source, which may not be on the page, and about files. */
export function useCited(chatId: string, answer: ChatMessage | undefined): ShownSource[] {
  const own = answer ? sourcesOf(answer) : [];
  const text = answer ? textOf(answer) : "";
  const numbers = useMemo(() => [...citedIn(text)].sort((a, b) => a - b), [text]);
  const asks = numbers.some((cited) => !own.some(({ number, url }) => url && number === cited));
  const branch = useRemote<BranchSources>(asks ? `/api/chat/${chatId}/sources` : null).value;
  const highest = (answer && branch?.highest[answer.id]) ?? 0;
  const known = [...own, ...(branch?.sources.filter(({ number }) => number <= highest) ?? [])];
  const cited = numbers.flatMap((wanted) => {
    const source = known.find(({ number }) => number === wanted);
    return source ? { ...source, isDeleted: wanted <= highest && Boolean(branch?.deleted.includes(wanted)) } : [];
  });
  // A growing answer gives a new list with each word, and finished blocks should not be drawn again for it.
  const content = JSON.stringify(cited);
  return useMemo(() => JSON.parse(content), [content]);
}
