import { CircleAlert, Paperclip, X } from "lucide-react";
import { type ChangeEvent, type ReactNode, useRef } from "react";
import { IconButton } from "@/components/ui/button.tsx";
import { cx } from "@/components/ui/cx.ts";
import { FileIcon } from "@/components/ui/file-icon.tsx";
import { Spinner } from "@/components/ui/states.tsx";
import { attach, dropUpload } from "@/lib/client/chat/attach.ts";
import type { Session, Upload } from "@/lib/client/chat/session.ts";
import { patch } from "@/lib/client/store.ts";
import { useStore } from "@/lib/client/use-store.ts";
import { fileUrl } from "@/lib/protocol/files.ts";
import { focusMessageBox } from "./message-box.tsx";

export function AttachButton({ session }: { session: Session }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  function onChange({ target }: ChangeEvent<HTMLInputElement>): void {
    for (const file of target.files ?? []) void attach(session, file);
    // Or the same file could not be chosen again.
    target.value = "";
    focusMessageBox();
  }
  return (
    <>
      <input ref={input} type="file" multiple hidden onChange={onChange} />
      <IconButton label="Attach files" onClick={() => input.current?.click()}>
        <Paperclip />
      </IconButton>
    </>
  );
}

type ChipProps = { name: string; icon: ReactNode; problem?: string; warning?: string; onRemove(): void };

function Chip({ name, icon, problem, warning, onRemove }: ChipProps): ReactNode {
  return (
    <li
      className={cx(
        "flex max-w-full items-center gap-2 rounded-lg p-1 pl-2 text-sm",
        problem ? "bg-danger-soft" : "bg-wash",
      )}
    >
      {icon}
      {problem ? (
        <span role="alert" className="wrap-anywhere">
          {problem.includes(name) ? problem : `“${name}” was not attached. ${problem}`}
        </span>
      ) : (
        <span className="min-w-0">
          <span className="block max-w-48 truncate">{name}</span>
          {warning && (
            <span role="status" className="block text-muted text-xs">
              {warning}
            </span>
          )}
        </span>
      )}
      <IconButton size="sm" label={`Remove ${name}`} onClick={onRemove}>
        <X />
      </IconButton>
    </li>
  );
}

const LIST = "flex max-h-[min(10rem,22dvh)] flex-wrap gap-1.5 overflow-y-auto px-2.5 pt-2.5";

export function Attachments({ session }: { session: Session }): ReactNode {
  const files = useStore(session.draft, (draft) => draft.files);
  const uploads = useStore(session.state, (state) => state.uploads);
  const refused = uploads.filter(({ problem }) => problem);
  const uploading = uploads.filter(({ problem }) => !problem);
  const chipOf = ({ id, name, problem }: Upload) => (
    <Chip
      key={id}
      name={name}
      problem={problem}
      icon={problem ? <CircleAlert className="text-danger" /> : <Spinner />}
      onRemove={() => dropUpload(session, id)}
    />
  );
  return (
    <>
      {/* A list of their own, so that they cannot scroll out of sight among the others. */}
      {refused.length > 0 && (
        <ul aria-label="Files that were not attached" className={LIST}>
          {refused.map(chipOf)}
        </ul>
      )}
      {files.length + uploading.length > 0 && (
        <ul aria-label="Attachments" className={LIST}>
          {files.map((file) => (
            <Chip
              key={file.id}
              name={file.name}
              warning={file.warning}
              icon={
                file.kind === "image" ? (
                  <img src={fileUrl(file.id)} alt="" className="-ml-1 size-7 rounded-md object-cover" />
                ) : (
                  <FileIcon name={file.name} />
                )
              }
              onRemove={() => patch(session.draft, { files: files.filter((other) => other !== file) })}
            />
          ))}
          {uploading.map(chipOf)}
        </ul>
      )}
    </>
  );
}
