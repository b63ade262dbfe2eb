"use client";
import { type ReactNode, useEffect, useRef } from "react";
import { SidebarProjects } from "@/components/projects/sidebar-projects.tsx";
import { Button } from "@/components/ui/button.tsx";
import { EmptyState, Loading, Notice } from "@/components/ui/states.tsx";
import { chatList, followChats, loadOlderChats, refreshChats } from "@/lib/client/chat-list.ts";
import { groupChats } from "@/lib/client/date-groups.ts";
import { useCurrentChatId } from "@/lib/client/navigation.ts";
import { useProjects } from "@/lib/client/projects/project-list.ts";
import { heldChats, runningHere } from "@/lib/client/tab-chats.ts";
import { useAction } from "@/lib/client/use-action.ts";
import { useStore } from "@/lib/client/use-store.ts";
import type { ChatSummary } from "@/lib/protocol/chats.ts";
import { ChatListItem } from "./chat-list-item.tsx";

const PROJECTS_REFRESH_MS = 10_000;

/** While streams hold all of the browser's connections no list can load, and yet each run needs its Stop. */
function withRunning(chats: ChatSummary[], running: ReadonlySet<string>): ChatSummary[] {
  const unlisted = [...running].filter((id) => !chats.some((chat) => chat.id === id)).reverse();
  return [
    ...chats.filter((chat) => chat.pinned),
    ...unlisted.map((id) => ({ id, title: heldChats.get(id)?.title() ?? "", pinned: false, updatedAt: Date.now() })),
    ...chats.filter((chat) => !chat.pinned),
  ];
}

export function SidebarChats(): ReactNode {
  const { chats, cursor, loaded, error } = useStore(chatList);
  const running = useStore(runningHere);
  const currentId = useCurrentChatId();
  useEffect(followChats, []);
  const { value: list, error: listError } = useProjects({ refreshInterval: PROJECTS_REFRESH_MS });
  // A chat whose project is not listed stays here, so that it is never out of reach.
  const isUnderProject = ({ pinned, projectId }: ChatSummary): boolean =>
    !pinned && projectId !== undefined && (list?.projects.some(({ id }) => id === projectId) ?? !listError);
  const all = withRunning(chats, running);
  const groups = groupChats(
    all.filter((chat) => !isUnderProject(chat)),
    new Date(),
  );

  return (
    <>
      <SidebarProjects projects={list?.projects ?? []} />
      {groups.map(([heading, group]) => (
        <div key={heading} className="pb-3">
          <h2 className="px-2.5 pt-2 pb-1 font-medium text-muted text-xs">{heading}</h2>
          <ul aria-label={heading} className="flex flex-col gap-px">
            {group.map((chat) => (
              <ChatListItem key={chat.id} chat={chat} current={chat.id === currentId} runsHere={running.has(chat.id)} />
            ))}
          </ul>
        </div>
      ))}
      {cursor && !error && <OlderChats key={cursor} />}
      {all.length === 0 && !error && !loaded && <Loading>Loading chats…</Loading>}
      {all.length === 0 && !error && loaded && (
        <EmptyState title="No chats yet">Send a message to begin, or import your chats in Settings.</EmptyState>
      )}
      {error && (
        <div className="sticky bottom-0 bg-panel pt-1">
          <Notice
            tone="warn"
            action={
              <Button size="sm" className="ml-6.5" onClick={() => refreshChats()}>
                Refresh the list
              </Button>
            }
          >
            {error}
          </Notice>
        </div>
      )}
    </>
  );
}

/** Loads the next page when it scrolls into view, or when it is pressed. */
function OlderChats(): ReactNode {
  const button = useRef<HTMLButtonElement>(null);
  const { busy, run } = useAction();
  useEffect(() => {
    const observer = new IntersectionObserver((seen) => seen.at(-1)?.isIntersecting && button.current?.click());
    if (button.current) observer.observe(button.current);
    return () => observer.disconnect();
  }, []);

  return (
    <Button ref={button} variant="ghost" size="sm" busy={busy} className="w-full" onClick={() => run(loadOlderChats)}>
      Older chats
    </Button>
  );
}
