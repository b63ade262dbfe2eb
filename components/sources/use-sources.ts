import { useEffect, useMemo } from "react";
import { textOf } from "@/lib/client/chat/turn.ts";
import { useRemote } from "@/lib/client/use-remote.ts";
import type { BranchSources } from "@/lib/protocol/branch-sources.ts";
import { citedIn, sourcesOf } from "@/lib/protocol/citations.ts";
import type { ChatMessage } from "@/lib/protocol/messages.ts";
import type { ShownSource } from "./sources-context.ts";

/** `known`: all that the answer may cite. `uncited`: what it found itself, and does not cite. */
export type AnswerSources = Record<"known" | "cited" | "uncited", ShownSource[]>;

/** The server is asked only about files, and about an earlier turn's source, which may not be on the page. */
export function useSources(chatId: string, answer: ChatMessage | undefined): AnswerSources {
  const own = answer ? sourcesOf(answer) : [];
  const text = answer ? textOf(answer) : "";
  const numbers = useMemo(() => citedIn(text), [text]);
  const isOwn = (wanted: number): boolean => own.some(({ number }) => number === wanted);
  const asks = own.some(({ url }) => !url) || ![...numbers].every(isOwn);
  const { value: branch, reload } = useRemote<BranchSources>(asks ? `/api/chat/${chatId}/sources` : null);
  const highest = (answer && branch?.highest[answer.id]) ?? 0;

  // A file that was found after the reply came is not in it.
  const newestUnknown = branch && own.findLast(({ url, number }) => !url && number > highest)?.number;
  useEffect(() => void (newestUnknown && reload()), [newestUnknown]);

  // Each token copies the parts, but sources are only ever added.
  const known = useMemo(() => {
    const earlier = branch?.sources.filter(({ number }) => number <= highest && !isOwn(number)) ?? [];
    return [...earlier, ...own]
      .sort((a, b) => a.number - b.number)
      .map((source): ShownSource => {
        const file = branch?.files.find(({ id }) => id === source.fileId);
        return { ...source, file, isDeleted: Boolean(source.fileId) && !file && source.number <= highest };
      });
  }, [own.length, branch, highest]);

  return {
    known,
    cited: known.filter(({ number }) => numbers.has(number)),
    uncited: known.filter(({ number }) => !numbers.has(number) && isOwn(number)),
  };
}
