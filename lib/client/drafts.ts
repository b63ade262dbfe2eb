// What a person has typed and the server does not have yet, kept in the browser. Each tab writes records of its own,
// so that none erases another's, and takes over those of tabs that were closed.
import type { FileRef } from "../protocol/files.ts";
import { newId } from "./ids.ts";
import { createStore } from "./store.ts";

/** A message that has not been sent. */
export type Draft = { text: string; files: FileRef[] };

/** A draft that has left the message box. */
export type Outgoing = Draft & {
  /** Also the id of the run that it begins, by which it is recognised in the transcript. */
  id: string;
  /**
   * `queued` waits for the answer's end, and `held` for the person. `returned` is back where it was typed, and is
   * remembered because only the server's reply may have been lost.
   */
  state: "queued" | "held" | "sending" | "returned";
  /** The run whose message this replaces. */
  edits?: string;
  /** The run that this steers. */
  steers?: string;
};

/** All that one tab keeps under one name, which is a chat's id or a field's key. The draft is what is in the box. */
export type Unsent = Draft & {
  outbox?: Outgoing[];
  /** The text of each open editor, by run id. */
  edits?: Record<string, string>;
  /** The run for which a Stop is on its way. */
  stop?: string;
  /** The chat has no message yet, so no list of the server's shows it. */
  first?: boolean;
  /** The project in which that first message begins the chat. */
  projectId?: string;
};

/** `tab` is absent once that tab has closed. */
type Stored = Unsent & { tab?: string; at?: number };

export const EMPTY_DRAFT: Draft = { text: "", files: [] };
export const hasContent = ({ text, files }: Draft): boolean => /\S/.test(text) || files.length > 0;

export function joinDrafts(drafts: Draft[]): Draft {
  const texts = drafts.map(({ text }) => text).filter((text) => text.trim());
  const files = new Map(drafts.flatMap(({ files }) => files).map((file) => [file.id, file]));
  return { text: texts.join("\n\n"), files: [...files.values()] };
}

const PREFIX = "saywhen:draft:";
const ROLL_CALL_MS = 2000;

const thisTab = newId();
let isOpen = true;
let owner = "";

/** People who share a browser do not see each other's drafts. */
export function keepDraftsFor(userId: string): void {
  owner = userId;
}

/** Changes when records that this tab does not hold may have become its to take. */
export const leftBehind = createStore(0);
export const announceLeftBehind = (): void => leftBehind.set(leftBehind.get() + 1);

/** Storage may be full, switched off or damaged. A draft then lasts as long as the tab. */
export function tryStorage<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

const keysUnder = (prefix: string): string[] =>
  tryStorage(() => Object.keys(localStorage).filter((key) => key.startsWith(prefix))) ?? [];
const ownersPrefix = (): string => `${PREFIX}${owner}:`;
const write = (key: string, stored: Stored): boolean =>
  tryStorage(() => {
    localStorage.setItem(key, JSON.stringify(stored));
    return true;
  }) ?? false;
const remove = (key: string): void => tryStorage(() => localStorage.removeItem(key));

/** Oldest first. A key is the name, then a slash and the tab's id, which the first release did not write. */
function records(): { key: string; name: string; stored: Stored }[] {
  return keysUnder(ownersPrefix())
    .map((key) => ({
      key,
      name: key.slice(ownersPrefix().length).replace(/\/.*/, ""),
      stored: { ...EMPTY_DRAFT, ...tryStorage(() => JSON.parse(localStorage.getItem(key) ?? "{}")) } as Stored,
    }))
    .sort((a, b) => (a.stored.at ?? 0) - (b.stored.at ?? 0));
}

const available = (): ReturnType<typeof records> =>
  records().filter(({ stored }) => stored.tab === undefined || stored.tab === thisTab);

/** False if the browser would not store it. */
export function saveUnsent(name: string, unsent: Unsent): boolean {
  const key = `${ownersPrefix()}${name}/${thisTab}`;
  const { text, files, outbox = [], edits = {}, stop } = unsent;
  const isWaiting = outbox.some((outgoing) => outgoing.state !== "returned" && hasContent(outgoing));
  if (text || files.length > 0 || isWaiting || Object.keys(edits).length > 0 || stop) {
    return write(key, { ...unsent, tab: isOpen ? thisTab : undefined, at: Date.now() });
  }
  remove(key);
  return true;
}

/** Takes what closed tabs left under `name`, and with `own` what this tab did. The caller saves it again. */
export function takeUnsent(name: string, { own }: { own: boolean }): Unsent[] {
  const taken = available().filter((record) => record.name === name && (own || !record.stored.tab));
  for (const { key } of taken) remove(key);
  return taken.map(({ stored }) => stored);
}

/** Like `takeUnsent`, for texts that cannot be joined: it takes the latest, and leaves the others. */
export function takeLatestUnsent(name: string): Unsent | undefined {
  const latest = available().findLast((record) => record.name === name);
  if (latest) remove(latest.key);
  return latest?.stored;
}

export const unsentNames = (prefix: string): string[] =>
  available().flatMap(({ name }) => (name.startsWith(prefix) ? name : []));

/** The chats whose first message was never sent, newest first, but for those that another tab has open. */
export function unsentChats(): (Draft & { id: string; projectId?: string })[] {
  const drafts = available()
    .filter(({ stored }) => stored.first)
    .map(({ name, stored }) => {
      const waiting = stored.outbox?.filter(({ state }) => state !== "returned") ?? [];
      return [name, { id: name, projectId: stored.projectId, ...joinDrafts([...waiting, stored]) }] as const;
    });
  return [...new Map(drafts).values()].filter(hasContent).reverse();
}

/** `chosen`: the server holds options for it. */
export type NewChat = { id: string; chosen: boolean };

/** For the page that this tab loads next. It is written only then, so that a duplicate of the tab does not share it. */
export function passOnNewChat(chat: NewChat): void {
  tryStorage(() => sessionStorage.setItem(ownersPrefix(), JSON.stringify(chat)));
}

export function takeNewChat(): NewChat | undefined {
  return tryStorage(() => {
    const passed = sessionStorage.getItem(ownersPrefix());
    sessionStorage.removeItem(ownersPrefix());
    return passed ? JSON.parse(passed) : undefined;
  });
}

/** On signing out. */
export function forgetDrafts(): void {
  for (const key of keysUnder(ownersPrefix())) remove(key);
}

function markOwnRecords(open: boolean): void {
  isOpen = open;
  for (const { key, stored } of records()) {
    if (key.endsWith(`/${thisTab}`)) write(key, { ...stored, tab: open ? thisTab : undefined });
  }
}

/** A tab that crashed or was discarded has not marked its records. Tabs that do not answer count as closed. */
function holdRollCall(channel: BroadcastChannel): void {
  const present = new Set([thisTab]);
  const older = keysUnder(PREFIX);
  channel.addEventListener("message", ({ data }: MessageEvent<{ tab: string; asking?: boolean }>) => {
    present.add(data.tab);
    if (data.asking) channel.postMessage({ tab: thisTab });
  });
  channel.postMessage({ tab: thisTab, asking: true });
  setTimeout(() => {
    const orphans = records().filter(
      ({ key, stored }) => older.includes(key) && stored.tab && !present.has(stored.tab),
    );
    for (const { key, stored } of orphans) write(key, { ...stored, tab: undefined });
    if (orphans.length > 0) announceLeftBehind();
  }, ROLL_CALL_MS);
}

if (typeof window !== "undefined") {
  addEventListener("pagehide", () => markOwnRecords(false));
  addEventListener("pageshow", ({ persisted }) => persisted && markOwnRecords(true));
  holdRollCall(new BroadcastChannel("saywhen:tabs"));
}
