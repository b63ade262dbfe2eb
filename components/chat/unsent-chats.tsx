import Link from "next/link";
import { type ReactNode, useEffect, useState } from "react";
import { ChatLink } from "@/components/ui/chat-link.tsx";
import { leftBehind, unsentChats } from "@/lib/client/drafts.ts";
import { projectPath } from "@/lib/client/navigation.ts";

/** First messages that were never sent. The server does not know their chats, so the sidebar cannot list them. */
export function UnsentChats({ except }: { except: string }): ReactNode {
  const [chats, setChats] = useState<ReturnType<typeof unsentChats>>([]);
  useEffect(() => {
    const read = () => setChats(unsentChats().filter(({ id }) => id !== except));
    read();
    return leftBehind.subscribe(read);
  }, [except]);
  if (chats.length === 0) return null;
  return (
    <section aria-labelledby="unsent-chats" className="mt-7 text-sm">
      <h3 id="unsent-chats" className="text-muted">
        Not sent yet
      </h3>
      <ul className="mt-2 divide-y overflow-hidden rounded-xl border bg-raised">
        {chats.map(({ id, projectId, text, files }) => {
          const link = {
            dir: "auto",
            className: "block truncate px-3.5 py-2.5 -outline-offset-2 hover:bg-wash",
            children: text.slice(0, 200) || files.map(({ name }) => name).join(", "),
          };
          return (
            <li key={id}>
              {projectId ? (
                <Link href={projectPath(projectId)} prefetch={false} {...link} />
              ) : (
                <ChatLink chatId={id} {...link} />
              )}
            </li>
          );
        })}
      </ul>
    </section>
  );
}
