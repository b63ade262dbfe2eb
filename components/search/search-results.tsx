import { Command } from "cmdk";
import type { ReactNode } from "react";
import type { MessageHit, Snippet, TitleHit } from "@/lib/protocol/chats.ts";

export type Result = TitleHit & Partial<Pick<MessageHit, "runId" | "role" | "snippet">> & { key: string };

export const ROW = "cursor-pointer rounded-lg px-2.5 py-2 text-sm data-[selected=true]:bg-wash pointer-coarse:py-3";
export const GROUP_HEADING = "px-2.5 pt-2 pb-1 font-medium text-muted text-xs";

function dayOf(time: number): string {
  const date = new Date(time);
  const now = new Date();
  if (date.toDateString() === now.toDateString()) return date.toLocaleTimeString([], { timeStyle: "short" });
  const year = date.getFullYear() === now.getFullYear() ? undefined : "numeric";
  return date.toLocaleDateString([], { day: "numeric", month: "short", year });
}

function Marked({ pieces }: { pieces: Snippet }): ReactNode {
  return (
    <bdi>
      {pieces.map(({ text, match }, index) =>
        match ? (
          <mark key={index} className="bg-warn/20">
            {text}
          </mark>
        ) : (
          text
        ),
      )}
    </bdi>
  );
}

type Props = { heading: string; results: Result[]; onOpen(result: Result): void };

export function ResultGroup({ heading, results, onOpen }: Props): ReactNode {
  return (
    <Command.Group heading={<div className={GROUP_HEADING}>{heading}</div>}>
      {results.map((result) => (
        <Command.Item key={result.key} value={result.key} onSelect={() => onOpen(result)} className={ROW}>
          <div className="flex items-baseline justify-between gap-4">
            <span className={result.snippet ? "truncate font-medium" : "truncate"}>
              <Marked pieces={result.title} />
            </span>
            <span className="shrink-0 text-muted text-xs">{dayOf(result.at)}</span>
          </div>
          {result.snippet && (
            <p className="wrap-anywhere mt-0.5 line-clamp-2 text-[0.8125rem] text-muted">
              {result.role === "user" && "You: "}
              <Marked pieces={result.snippet} />
            </p>
          )}
        </Command.Item>
      ))}
    </Command.Group>
  );
}
