import { createStore } from "../store.ts";

/** A message that search found for `query`. `snippet` is the text around the match. */
export type Hit = { chatId: string; runId: string; query: string; snippet: string };

/** What the next view of that chat should show, in place of its end. */
export const wantedHit = createStore<Hit | undefined>(undefined);
