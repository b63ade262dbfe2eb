import { useEffect } from "react";
import useSWRInfinite from "swr/infinite";
import type { ChatPage, ChatSummary } from "../../protocol/chats.ts";
import { messageOf } from "../../protocol/errors.ts";
import { api } from "../api.ts";
import { chatEdits, chatList } from "../chat-list.ts";
import type { Remote } from "../use-remote.ts";
import { useStore } from "../use-store.ts";

const REFRESH_MS = 15_000;

export type ChatFilter = { projectId: string } | { archived: "1" };
/** `more` is absent once all have been read. */
export type FilteredChats = Remote<ChatSummary[]> & { more?(): Promise<unknown> };

/** A project's chats, or the archived ones, a page at a time. */
export function useChats(filter: ChatFilter): FilteredChats {
  const urlOf = (_: number, before: ChatPage | null): string | null =>
    before && !before.cursor
      ? null
      : `/api/chats?${new URLSearchParams({ ...filter, ...(before && { cursor: before.cursor }) })}`;
  const { data, error, mutate, setSize } = useSWRInfinite<ChatPage>(urlOf, api<ChatPage>, {
    revalidateAll: true,
    refreshInterval: REFRESH_MS,
  });

  // The sidebar's list is kept current anyway, so a change there tells when this one is worth reading again.
  const edits = useStore(chatEdits);
  const listed = useStore(chatList, ({ chats }) =>
    JSON.stringify(
      "projectId" in filter ? chats.filter((chat) => chat.projectId === filter.projectId) : chats.map(({ id }) => id),
    ),
  );
  useEffect(() => void mutate(), [edits, listed, mutate]);

  return {
    value: data?.flatMap((page) => page.chats),
    error: error && messageOf(error),
    reload: () => mutate(),
    more: data?.at(-1)?.cursor ? () => setSize(data.length + 1) : undefined,
  };
}
