import { type ReactNode, useState } from "react";
import { DownloadLink } from "@/components/files/download-link.tsx";
import { formatOf } from "@/components/files/formats.ts";
import { PanelContext, type Shown } from "@/components/files/panel-context.ts";
import { FilePreview, TextPreview } from "@/components/files/preview.tsx";
import { Source } from "@/components/files/text-views.tsx";
import { Dialog } from "@/components/ui/dialog.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import type { Session } from "@/lib/client/chat/session.ts";
import { useFileText } from "@/lib/client/files/file-content.ts";
import { formatBytes } from "@/lib/client/format.ts";
import { type FileRef, fileUrl } from "@/lib/protocol/files.ts";

type Props = { session: Session; file: FileRef; page?: number; onClose(): void };

function Content({ file, page }: Pick<Props, "file" | "page">): ReactNode {
  const { name, kind } = file;
  const format = formatOf(name, kind);
  const isFromText = !["table", "image", "pdf", "none"].includes(format);
  const remote = useFileText(isFromText ? file : undefined);
  if (!isFromText) return <FilePreview {...{ file, format, page }} />;
  return (
    <Loaded remote={remote}>
      {({ text }) =>
        format === "code" ? <Source {...{ name, text }} /> : <TextPreview {...{ name, format, text }} growing={false} />
      }
    </Loaded>
  );
}

/** A file of a shared chat, in the file panel's own previews. */
export default function FileDialog({ session, file, page, onClose }: Props): ReactNode {
  // Someone else's web page waits until the reader runs it.
  const [shown, show] = useState<Shown | undefined>({ view: "file", byItself: true });
  const panel = { session, shown, show, isBehind: false, branch: { reload: async () => {} } };
  return (
    <Dialog title={file.name} wide onClose={onClose}>
      <div className="flex h-[58dvh] flex-col overflow-hidden rounded-xl border bg-raised">
        <PanelContext value={panel}>
          <Content file={file} page={page} />
        </PanelContext>
      </div>
      <p className="-my-2 flex items-center justify-end gap-2 text-muted text-xs">
        {formatBytes(file.size)}
        <DownloadLink url={fileUrl(file.id)} name={file.name} />
      </p>
    </Dialog>
  );
}
