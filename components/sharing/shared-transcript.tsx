// A shared copy, drawn by the transcript's own views. They get a session that holds all of it, and asks for nothing.
import { type ReactNode, useId, useMemo, useState } from "react";
import { FileLink } from "@/components/chat/file-link.tsx";
import { FilesContext, type PageFiles } from "@/components/files/files-context.ts";
import type { ShownSource } from "@/components/sources/sources-context.ts";
import { overlayOnDemand } from "@/components/ui/overlay-on-demand.tsx";
import { createSession, type Session } from "@/lib/client/chat/session.ts";
import { toTurns } from "@/lib/client/chat/turn.ts";
import { patch } from "@/lib/client/store.ts";
import { sourcesOf } from "@/lib/protocol/citations.ts";
import { type FileRef, fileUrl } from "@/lib/protocol/files.ts";
import type { SharedChat } from "@/lib/protocol/sharing.ts";
import { SharedTurn } from "./shared-turn.tsx";

const FileDialog = overlayOnDemand(() => import("./file-dialog.tsx"));

function sessionOf(id: string, shared: SharedChat): Session {
  const session = { ...createSession(id, true), shared };
  patch(session.state, { turns: toTurns(id, shared.messages, []) });
  return session;
}

/** For each answer, by its id: all that it and the answers before it have found. */
function knownSources({ messages, versions }: SharedChat): Map<string, ShownSource[]> {
  const files = new Map(versions.flatMap((named) => named.versions).map(({ file }) => [file?.id, file]));
  const found = new Map<number, ShownSource>();
  return new Map(
    messages.map((message) => {
      for (const source of sourcesOf(message)) found.set(source.number, { ...source, file: files.get(source.fileId) });
      return [message.id, [...found.values()].sort((a, b) => a.number - b.number)];
    }),
  );
}

export function SharedTranscript({ chat }: { chat: SharedChat }): ReactNode {
  const id = useId();
  const session = useMemo(() => sessionOf(id, chat), [id, chat]);
  const sources = useMemo(() => knownSources(chat), [chat]);
  const [open, setOpen] = useState<{ file: FileRef; page?: number }>();
  const files = useMemo<PageFiles>(
    () => ({
      files: chat.files,
      openFile(wanted, options) {
        // Of a file that Undo removed, the last version that there was.
        const versions = chat.versions.find(({ name }) => name === wanted)?.versions;
        const file = typeof wanted === "string" ? versions?.findLast((version) => version.file)?.file : wanted;
        setOpen(file && { file, ...options });
      },
    }),
    [chat],
  );
  return (
    <FilesContext value={files}>
      <div className="space-y-6">
        {session.state.get().turns.map((turn) => (
          <SharedTurn key={turn.runId} session={session} turn={turn} known={sources.get(turn.runId) ?? []} />
        ))}
      </div>
      {chat.files.length > 0 && (
        <div className="mt-6 border-t pt-3">
          <p className="mb-2 font-medium text-muted text-sm">Files</p>
          <ul aria-label="Files" className="flex flex-wrap gap-2">
            {chat.files.map(({ id, name, size }) => (
              <li key={id} className="min-w-0">
                <FileLink url={fileUrl(id)} name={name} size={size} image={false} />
              </li>
            ))}
          </ul>
        </div>
      )}
      {open && <FileDialog key={open.file.id} session={session} {...open} onClose={() => setOpen(undefined)} />}
    </FilesContext>
  );
}
