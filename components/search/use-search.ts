import { useEffect, useState } from "react";
import { api } from "@/lib/client/api.ts";
import type { SearchResults } from "@/lib/protocol/chats.ts";
import { messageOf } from "@/lib/protocol/errors.ts";

const TYPING_PAUSE_MS = 120;
const CATCH_UP_PAUSE_MS = 2000;

/** Asking again with a new object repeats the request. */
type Ask = { query: string; cursor?: string };
type Outcome = { ask: Ask; results?: SearchResults; error?: string };

export type Search = {
  /** The latest results stay while newer ones load, so `query` says what they are for. */
  found?: SearchResults & { query: string };
  error?: string;
  busy: boolean;
  more(): void;
  retry(): void;
};

export function useSearch(query: string): Search {
  const [ask, setAsk] = useState<Ask>({ query });
  const [outcome, setOutcome] = useState<Outcome>();
  if (ask.query !== query) {
    setAsk({ query });
    if (!query) setOutcome(undefined);
  }

  useEffect(() => {
    if (!ask.query) return;
    const controller = new AbortController();
    const parameters = new URLSearchParams({ q: ask.query, ...(ask.cursor && { cursor: ask.cursor }) });
    let timer = setTimeout(load, ask.cursor ? 0 : TYPING_PAUSE_MS);

    async function load(): Promise<void> {
      try {
        const page = await api<SearchResults>(`/api/search?${parameters}`, { signal: controller.signal });
        setOutcome((before) => {
          const earlier = ask.cursor ? before?.results : undefined;
          const messages = [...(earlier?.messages ?? []), ...page.messages];
          return { ask, results: { ...page, titles: earlier?.titles ?? page.titles, messages } };
        });
        if (page.catchingUp && !ask.cursor) timer = setTimeout(load, CATCH_UP_PAUSE_MS);
      } catch (error) {
        if (!controller.signal.aborted) setOutcome({ ask, error: messageOf(error) });
      }
    }
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [ask]);

  const busy = query !== "" && outcome?.ask !== ask;
  return {
    found: outcome?.results && { ...outcome.results, query: outcome.ask.query },
    error: outcome?.error,
    busy,
    more: () => busy || setAsk({ query, cursor: outcome?.results?.cursor }),
    retry: () => setAsk({ query }),
  };
}
