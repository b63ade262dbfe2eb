import { useEffect, useState } from "react";
import useSWRInfinite from "swr/infinite";
import { api } from "@/lib/client/api.ts";
import type { SearchResults } from "@/lib/protocol/chats.ts";
import { messageOf } from "@/lib/protocol/errors.ts";

const TYPING_PAUSE_MS = 120;
const CATCH_UP_PAUSE_MS = 2000;

type Found = SearchResults & { query: string };
type Ask = { q: string; cursor?: string };

export type Search = {
  /** The latest results stay while newer ones load, so `query` says what they are for. */
  found?: Found;
  error?: string;
  busy: boolean;
  more(): void;
  retry(): void;
};

function useAfterPause(typed: string): string {
  const [settled, setSettled] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(setSettled, TYPING_PAUSE_MS, typed);
    return () => clearTimeout(timer);
  }, [typed]);
  return settled;
}

const fetchPage = async (ask: Ask): Promise<Found> => ({
  ...(await api<SearchResults>(`/api/search?${new URLSearchParams(ask)}`)),
  query: ask.q,
});

function joined(pages: Found[]): Found | undefined {
  const last = pages.at(-1);
  return (
    last && {
      ...last,
      titles: pages.flatMap(({ titles }) => titles),
      messages: pages.flatMap(({ messages }) => messages),
    }
  );
}

export function useSearch(query: string): Search {
  const q = useAfterPause(query);
  function askAfter(_: number, before: Found | null): Ask | null {
    if (!before) return q ? { q } : null;
    return before.cursor ? { q, cursor: before.cursor } : null;
  }
  const { data, error, size, setSize, mutate } = useSWRInfinite(askAfter, fetchPage, {
    keepPreviousData: true,
    dedupingInterval: 0,
    refreshInterval: (pages) => (pages?.[0]?.catchingUp ? CATCH_UP_PAUSE_MS : 0),
  });
  const found = query && data && !error ? joined(data) : undefined;
  const wantsMore = found?.cursor !== undefined && size > (data?.length ?? 0);
  const busy = query !== "" && !error && (found?.query !== query || wantsMore);
  return {
    found,
    error: query && error ? messageOf(error) : undefined,
    busy,
    more: () => void (busy || setSize(size + 1)),
    retry: () => void mutate(),
  };
}
