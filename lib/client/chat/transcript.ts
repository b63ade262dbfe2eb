// Loading a chat's turns, a page at a time from the end.
import type { ChatOptions, Transcript } from "../../protocol/messages.ts";
import { api, hasStatus } from "../api.ts";
import { chatApi, chatsApi, type Session, update } from "./session.ts";
import { receiptOf, toTurns } from "./turn.ts";

const PAGE_MESSAGES = 20;
const FAR_PAGE_MESSAGES = 200;

function showEnd(session: Session, transcript: Transcript): void {
  const { turns: known, hasMore, branches } = session.state.get();
  const turns = toTurns(session.id, transcript.messages, known);
  // A run has one line of ancestors, so the turns before one that is known still hold.
  const older = known.slice(0, Math.max(0, turns[0] ? known.indexOf(turns[0]) : 0));
  update(session, {
    deleted: false,
    ...(turns.length > 0 && { first: false }),
    turns: [...older, ...turns],
    hasMore: older.length > 0 ? hasMore : transcript.hasMore,
    branches: { ...branches, ...transcript.branches },
  });
}

/** The answer that is being read belongs to its stream. Only the server knows how that turn's attachments went. */
function updateEarlierTurns(session: Session, messages: Transcript["messages"]): void {
  const earlier = session.state.get().turns.filter((turn) => turn !== session.reading?.turn);
  toTurns(session.id, messages, earlier);
  const { runId, chat } = session.reading?.turn ?? {};
  const question = messages[messages.findIndex(({ id }) => id === runId) - 1];
  if (chat?.messages[0]?.role === "user" && question?.parts.some(({ type }) => type === "file"))
    chat.messages = chat.messages.with(0, question);
}

async function fetchEnd(session: Session): Promise<void> {
  const version = ++session.version;
  let deleted = session.state.get().deleted || session.state.get().turns.some(receiptOf);
  const transcript = await api<Transcript>(chatApi(session, `?limit=${PAGE_MESSAGES}`)).catch((error: unknown) => {
    // An id that was never used is a new chat.
    if (!hasStatus(error, 404)) throw error;
    deleted ||= error.deleted;
  });
  if (version === session.version) {
    if (session.reading) updateEarlierTurns(session, transcript?.messages ?? []);
    else if (transcript) showEnd(session, transcript);
    else
      update(session, {
        turns: [],
        hasMore: false,
        deleted,
        ...(deleted && { first: false, title: "", options: { allowedTools: [] } }),
      });
  }
  const { title, options } = transcript ?? session.state.get();
  if (transcript?.messages.length || deleted) {
    update(session, { projectId: transcript?.projectId, archived: transcript?.archived, projectOptions: undefined });
  }
  update(session, { title, options, loaded: true, outOfTouch: undefined });
}

/** Only the latest of several loads is shown, so one that is overtaken waits for it. */
export async function loadEnd(session: Session): Promise<void> {
  session.loading = fetchEnd(session);
  for (let awaited: Promise<void> | undefined; awaited !== session.loading; ) {
    awaited = session.loading;
    await awaited;
  }
}

/** Fetches the page before the first turn, and returns the function that shows it: the view has its place to keep. */
export async function fetchOlder(session: Session, limit = PAGE_MESSAGES): Promise<() => void> {
  const first = session.state.get().turns[0];
  const query = new URLSearchParams({ limit: String(limit), before: first?.chat.messages[0]?.id ?? "" });
  const page = await api<Transcript>(chatApi(session, `?${query}`));
  return () => {
    const { turns, branches } = session.state.get();
    if (turns[0] !== first) return;
    update(session, {
      turns: [...toTurns(session.id, page.messages, []), ...turns],
      hasMore: page.hasMore && page.messages.length > 0,
      branches: { ...page.branches, ...branches },
    });
  };
}

/** So that coming back to a chat costs no more than opening it. */
export function dropOlder(session: Session): void {
  const { turns } = session.state.get();
  if (turns.length > PAGE_MESSAGES / 2) update(session, { turns: turns.slice(-PAGE_MESSAGES / 2), hasMore: true });
}

/** False if the selected branch began first. */
export async function loadBackUntil(session: Session, isThere: () => boolean): Promise<boolean> {
  while (!isThere()) {
    if (!session.state.get().hasMore) return false;
    (await fetchOlder(session, FAR_PAGE_MESSAGES))();
  }
  return true;
}

const loadBackTo = (session: Session, runId: string): Promise<boolean> =>
  loadBackUntil(session, () => session.state.get().turns.some((turn) => turn.runId === runId));

export async function selectBranch(session: Session, runId: string): Promise<void> {
  const transcript = await api<Transcript>(chatApi(session, `/branch?limit=${PAGE_MESSAGES}`), { body: { runId } });
  session.version++;
  showEnd(session, transcript);
  await loadBackTo(session, runId);
}

/** Loads as much as it takes to show this run. If it has to change the branch, it returns the last run of the one it left. */
export async function reveal(session: Session, runId: string): Promise<string | undefined> {
  await loadEnd(session);
  if (await loadBackTo(session, runId)) return undefined;
  const left = session.state.get().turns.at(-1)?.runId;
  await selectBranch(session, runId);
  return left;
}

/** `null` clears an option. */
export type OptionChanges = { [Key in keyof ChatOptions]?: ChatOptions[Key] | null };

export async function saveOptions(session: Session, changes: OptionChanges): Promise<void> {
  // The server would make the chat anew.
  if (session.state.get().deleted) throw new Error("This chat was deleted.");
  session.unused = false;
  await api(chatsApi(session), { method: "PATCH", body: changes });
  const entries = Object.entries({ ...session.state.get().options, ...changes });
  update(session, { options: Object.fromEntries(entries.filter(([, value]) => value !== null)) as ChatOptions });
}
