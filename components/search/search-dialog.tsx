import { Command } from "cmdk";
import { Search, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { SWRConfig } from "swr";
import { ProjectResults, projectKey, projectsNamed } from "@/components/projects/project-results.tsx";
import { Button, IconButton } from "@/components/ui/button.tsx";
import { Dialog } from "@/components/ui/dialog.tsx";
import { EmptyState, Notice, Spinner } from "@/components/ui/states.tsx";
import { chatList } from "@/lib/client/chat-list.ts";
import { useOpenChat } from "@/lib/client/navigation.ts";
import { useProjects } from "@/lib/client/projects/project-list.ts";
import { useStore } from "@/lib/client/use-store.ts";
import { LONGEST_QUERY } from "@/lib/protocol/chats.ts";
import type { ProjectSummary } from "@/lib/protocol/projects.ts";
import { type Result, ResultGroup, ROW } from "./search-results.tsx";
import { useSearch } from "./use-search.ts";

const RECENT_CHATS = 6;

type Props = { query: string; onQueryChange(query: string): void; onClose(): void };

/** Results are kept only while the dialog is open: by the next time, chats may be new or deleted. */
export default function SearchDialog(props: Props): ReactNode {
  const projects = useProjects().value?.projects ?? [];
  return (
    <SWRConfig value={{ provider: () => new Map() }}>
      <SearchBox {...props} projects={projectsNamed(props.query, projects)} />
    </SWRConfig>
  );
}

function SearchBox({ query, onQueryChange, onClose, projects }: Props & { projects: ProjectSummary[] }): ReactNode {
  const { found, error, busy, more, retry } = useSearch(query.trim());
  const { chats } = useStore(chatList);
  const openChat = useOpenChat();
  const [chosen, setChosen] = useState<{ asked: string; key: string }>();

  const recent = found || error ? [] : chats.toSorted((a, b) => b.updatedAt - a.updatedAt).slice(0, RECENT_CHATS);
  const plain = (text: string) => [{ text, match: false }];
  const groups: Record<string, Result[]> = {
    Recent: recent.map(({ id, title, updatedAt }) => ({ key: id, chatId: id, title: plain(title), at: updatedAt })),
    Titles: found?.titles.map((hit) => ({ ...hit, key: hit.chatId })) ?? [],
    Messages: found?.messages.map((hit, index) => ({ ...hit, key: `#${index}`, title: plain(hit.title) })) ?? [],
  };
  const results = Object.values(groups).flat();
  // A project that was asked for by name comes first, and otherwise the latest chat does.
  const projectsLead = projects.length > 0 && (query.trim() !== "" || results.length === 0);
  const firstKey = projectsLead ? projectKey(projects[0]) : results[0]?.key;
  const asked = `${found?.query} ${firstKey}`;
  const selected = chosen?.asked === asked ? chosen.key : firstKey;
  const projectResults = <ProjectResults projects={projects} onOpen={onClose} />;
  const isEmpty = results.length + projects.length === 0;

  function open({ chatId, runId, snippet = [] }: Result): void {
    onClose();
    const words = snippet.map(({ text }) => text).join("");
    openChat(chatId, found && runId ? { chatId, runId, query: found.query, snippet: words } : undefined);
  }
  function showMore(): void {
    setChosen({ asked, key: results.at(-1)?.key ?? "" });
    more();
  }

  return (
    <Dialog title="Search chats" bare wide onClose={onClose}>
      <Command
        label="Search chats"
        shouldFilter={false}
        vimBindings={false}
        value={selected}
        onValueChange={(key) => setChosen({ asked, key })}
        className="flex max-h-[min(36rem,80dvh)] flex-col outline-none"
      >
        <div className="flex shrink-0 items-center gap-3 border-b pr-2.5 pl-4.5 text-muted">
          {busy ? <Spinner /> : <Search />}
          <Command.Input
            value={query}
            onValueChange={onQueryChange}
            // Until the results are for what has been typed, Enter would open the wrong chat.
            onKeyDown={(event) => busy && !projectsLead && event.key === "Enter" && event.stopPropagation()}
            maxLength={LONGEST_QUERY}
            dir="auto"
            enterKeyHint="search"
            placeholder="Search all chats"
            className="h-13 min-w-0 grow text-base text-ink outline-none"
          />
          <IconButton label="Close" size="sm" onClick={onClose} onKeyDown={(event) => event.stopPropagation()}>
            <X />
          </IconButton>
        </div>
        <Command.List label="Results" hidden={isEmpty && !found?.cursor} className="scroll-py-2 overflow-y-auto p-2">
          {projectsLead && projectResults}
          {Object.entries(groups).map(
            ([heading, group]) =>
              group.length > 0 && <ResultGroup key={heading} heading={heading} results={group} onOpen={open} />,
          )}
          {!projectsLead && projectResults}
          {found?.cursor && (
            <Command.Item value="#more" onSelect={showMore} className={`${ROW} text-center font-medium text-accent`}>
              Show older results
            </Command.Item>
          )}
        </Command.List>
      </Command>

      <p role="status" className="sr-only">
        {found && !busy && `${results.length + projects.length}${found.cursor ? " or more" : ""} found`}
      </p>
      {error && (
        <Notice
          tone="error"
          className="m-3"
          action={
            <Button size="sm" onClick={retry}>
              Try again
            </Button>
          }
        >
          {error}
        </Notice>
      )}
      {found && isEmpty && !found.cursor && (
        <EmptyState title="Nothing found">No message or title has all of these words. Try fewer, or others.</EmptyState>
      )}
      {!found && !error && isEmpty && (
        <EmptyState title="Search everything you have said and read">
          Type a few words, in any language. All chats and their branches are searched.
        </EmptyState>
      )}
      {found?.catchingUp && (
        <p className="border-t px-4.5 py-2 text-muted text-xs">
          Some chats are still being prepared for search. More results may turn up in a moment.
        </p>
      )}
    </Dialog>
  );
}
