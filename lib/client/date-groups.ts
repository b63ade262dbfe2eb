import type { ChatSummary } from "../protocol/chats.ts";

const RECENT = [
  [0, "Today"],
  [1, "Yesterday"],
  [7, "Previous 7 days"],
  [30, "Previous 30 days"],
] as const;

const MONTH = new Intl.DateTimeFormat("en", { month: "long" });

/** By the reader's calendar, in which a day may have 23 or 25 hours. */
export function dateGroupOf(time: number, now: Date): string {
  const midnight = (daysAgo: number): number =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo).getTime();
  const recent = RECENT.find(([daysAgo]) => time >= midnight(daysAgo));
  if (recent) return recent[1];
  const year = new Date(time).getFullYear();
  return year === now.getFullYear() ? MONTH.format(time) : String(year);
}

export function groupChats(chats: ChatSummary[], now: Date): [heading: string, chats: ChatSummary[]][] {
  const groups = new Map<string, ChatSummary[]>();
  for (const chat of chats) {
    const heading = chat.pinned ? "Pinned" : dateGroupOf(chat.updatedAt, now);
    const group = groups.get(heading) ?? [];
    group.push(chat);
    groups.set(heading, group);
  }
  return [...groups];
}
