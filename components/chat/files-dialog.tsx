import type { ReactNode } from "react";
import { Dialog } from "@/components/ui/dialog.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { EmptyState } from "@/components/ui/states.tsx";
import { chatsApi, type Session } from "@/lib/client/chat/session.ts";
import { useRemote } from "@/lib/client/use-remote.ts";
import { type FileRef, fileUrl } from "@/lib/protocol/files.ts";
import { FileLink } from "./file-link.tsx";

export default function FilesDialog({ session, onClose }: { session: Session; onClose(): void }): ReactNode {
  const remote = useRemote<{ files: FileRef[] }>(chatsApi(session, "/files"));
  return (
    <Dialog title="Files in this chat" onClose={onClose}>
      <Loaded remote={remote}>
        {({ files }) =>
          files.length === 0 ? (
            <EmptyState title="No files yet">Attach one to a message, or ask the model to write one.</EmptyState>
          ) : (
            <ul className="space-y-2">
              {files.map(({ id, name, size }) => (
                <li key={id}>
                  <FileLink url={fileUrl(id)} name={name} size={size} image={false} />
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Dialog>
  );
}
