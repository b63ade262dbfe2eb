// What in a run's log is worth a notification, and in which words.
import type { RunEvent } from "../log/events.ts";
import { callOf, type Run } from "../log/run.ts";
import { unwrapped, waitingIn } from "../log/sub-agents.ts";
import { chatPath } from "../protocol/chat-path.ts";
import type { PushMessage } from "../protocol/push.ts";
import type { Ending } from "../protocol/receipt.ts";
import { oneLine } from "../util/text.ts";

/** Stands for the run's ending, where others are the ids of calls. */
export const ENDING = "";
/** A push holds about 4,000 bytes, and a lock screen shows far fewer. */
const MOST_CHARACTERS = 180;

/** `text` is only for the devices whose person chose it. */
export type News = { headline: string; path: string; tag: string; text?: { title: string; detail: string } };

/** The person, or their program, ended it themselves. */
const isOwnDoing = ({ reason }: Ending): boolean =>
  reason === "user" || reason === "superseded" || reason === "aborted";

/** The calls that have asked since the run last blocked. One that was waiting then has been told of. */
function newlyAsking({ events }: Run): string[] {
  const isBlock = ({ type }: RunEvent): boolean => type === "run.blocked";
  const before = events.slice(0, events.findLastIndex(isBlock));
  return before
    .slice(before.findLastIndex(isBlock) + 1)
    .flatMap((event) => (event.type === "hook.requested" ? event.id : []));
}

function askingAt(run: Run | undefined, event: RunEvent): string[] {
  if (!run) return [];
  if (event.type !== "child.event") return newlyAsking(run);
  return askingAt(callOf(run, event.id).child, { ...event.event, at: event.at });
}

/** What `events`, which `run` already holds, give to tell of. */
export function topicsOf(run: Run, events: RunEvent[]): string[] {
  if (events.some(({ type }) => type === "run.ended")) return run.end && !isOwnDoing(run.end.ending) ? [ENDING] : [];
  return events.flatMap((event) => (unwrapped(event).type === "run.blocked" ? askingAt(run, event) : []));
}

function headlineOf({ status, reason }: Ending): string {
  if (status === "failed") return "An answer failed";
  if (status === "cancelled") return "An answer was stopped before it was finished";
  return reason ? "An answer reached a limit" : "An answer is ready";
}

const lastWords = ({ steps }: Run): string =>
  steps.flatMap(({ parts }) => parts).findLast(({ kind, text }) => kind === "text" && text.trim())?.text ?? "";

/** Of the run as it is now: nothing, if what asked has been answered, or the ending has turned out to be a Stop. */
export function newsOf(chat: { id: string; title: string }, run: Run, topics: string[]): News | undefined {
  const news = (headline: string, detail: string, callId?: string): News => ({
    headline,
    path: chatPath(chat.id, callId),
    tag: `chat ${chat.id}`,
    text: { title: chat.title, detail },
  });
  const ending = run.end?.ending;
  if (ending) {
    if (!topics.includes(ENDING) || isOwnDoing(ending)) return undefined;
    return news(headlineOf(ending), (ending.status === "failed" && ending.error) || lastWords(run));
  }
  const asking = waitingIn(run).find(({ callId }) => topics.includes(callId));
  if (!asking) return undefined;
  const { hook, tool, callId } = asking;
  return hook.kind === "approval"
    ? news("A call needs your approval", tool, callId)
    : news("A question needs your answer", hook.message, callId);
}

function shortened(text: string): string {
  const line = oneLine(text);
  return (line.length > MOST_CHARACTERS ? `${line.slice(0, MOST_CHARACTERS)}…` : line).toWellFormed();
}

export function messageFor({ headline, path, tag, text }: News, showsText: boolean): PushMessage {
  if (!showsText || !text) return { title: "Saywhen", body: headline, path, tag };
  const body = text.detail ? `${headline}: ${shortened(text.detail)}` : headline;
  return { title: shortened(text.title) || "Saywhen", body, path, tag };
}
