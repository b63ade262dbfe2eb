import { Pencil } from "lucide-react";
import { type KeyboardEvent, memo, type ReactNode, useRef, useState } from "react";
import { focusMessageBox, isSendKey } from "@/components/composer/message-box.tsx";
import { Button, IconButton } from "@/components/ui/button.tsx";
import { CopyButton } from "@/components/ui/copy-button.tsx";
import { setEdit } from "@/lib/client/chat/outbox.ts";
import { editMessage } from "@/lib/client/chat/runs.ts";
import { authorOf, type Session } from "@/lib/client/chat/session.ts";
import { type Turn, textOf } from "@/lib/client/chat/turn.ts";
import { isComposing } from "@/lib/client/shortcuts.ts";
import { useStore } from "@/lib/client/use-store.ts";
import type { ChatMessage } from "@/lib/protocol/messages.ts";
import { FileLink } from "./file-link.tsx";

export const BUBBLE =
  "wrap-anywhere max-w-[88%] whitespace-pre-wrap rounded-2xl rounded-br-md bg-wash px-4 py-2 text-[0.9375rem]/6.5";

type Props = { session: Session; turn: Turn; message: ChatMessage; busy: boolean };

export const UserMessage = memo(function UserMessage({ session, turn, message, busy }: Props): ReactNode {
  const edited = useStore(session.edits, (edits) => edits[turn.runId]);
  const editing = edited !== undefined;
  const change = (next?: string) => setEdit(session, turn.runId, next);
  const editButton = useRef<HTMLButtonElement>(null);
  const text = textOf(message);
  const files = message.parts.filter((part) => part.type === "file");

  function close(): void {
    change();
    editButton.current?.focus();
  }
  function save(next: string): void {
    focusMessageBox();
    void editMessage(session, turn, next);
  }

  return (
    <div className="flex flex-col items-end gap-1">
      <span className="sr-only">{authorOf(session)}:</span>
      {files.length > 0 && (
        <div className="mb-1 flex max-w-full flex-wrap items-end justify-end gap-2">
          {files.map(({ url, filename, mediaType, providerMetadata }) => (
            <div key={url} className="flex min-w-0 max-w-full flex-col items-end gap-1">
              <FileLink url={url} name={filename ?? "File"} image={mediaType.startsWith("image/")} />
              <p className="max-w-xs text-right text-muted text-xs empty:hidden">
                {[providerMetadata?.saywhen?.note, providerMetadata?.saywhen?.warning].filter(Boolean).join(" ")}
              </p>
            </div>
          ))}
        </div>
      )}
      {editing && (
        <Editor
          text={edited}
          ready={!busy && (edited.trim() !== "" || files.length > 0)}
          onChange={change}
          onSave={save}
          onCancel={close}
        />
      )}
      {!editing && text && <Bubble text={text} />}
      <div className="flex pointer-fine:opacity-0 transition-opacity focus-within:opacity-100 group-hover/turn:opacity-100">
        <CopyButton text={text} label={session.shared ? "Copy the message" : "Copy your message"} />
        {!session.shared && (
          <IconButton
            ref={editButton}
            size="sm"
            label="Edit"
            disabled={busy}
            onClick={() => change(editing ? undefined : text)}
          >
            <Pencil />
          </IconButton>
        )}
      </div>
    </div>
  );
});

const isLong = (text: string): boolean => text.length > 2000 || text.split("\n").length > 16;

/** A pasted log or document is folded, so that it does not bury the answers around it. */
function Bubble({ text }: { text: string }): ReactNode {
  const [unfolded, setUnfolded] = useState(false);
  const long = isLong(text);
  return (
    <div className={BUBBLE}>
      <p dir="auto" className={long && !unfolded ? "line-clamp-10" : undefined}>
        {text}
      </p>
      {long && (
        <button
          type="button"
          aria-expanded={unfolded}
          onClick={() => setUnfolded(!unfolded)}
          className="link select-none text-sm"
        >
          {unfolded ? "Show less" : "Show all"}
        </button>
      )}
    </div>
  );
}

type EditorProps = {
  text: string;
  ready: boolean;
  onChange(text: string): void;
  onSave(text: string): void;
  onCancel(): void;
};

function focusAtEnd(field: HTMLTextAreaElement | null): void {
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}

function Editor({ text, ready, onChange, onSave, onCancel }: EditorProps): ReactNode {
  function onKeyDown(event: KeyboardEvent): void {
    const saves = isSendKey(event);
    if (isComposing(event.nativeEvent) || !(saves || event.key === "Escape")) return;
    event.preventDefault();
    if (!saves) onCancel();
    else if (ready) onSave(text);
  }
  return (
    <div className="w-full rounded-2xl border border-edge bg-raised p-2">
      <textarea
        ref={focusAtEnd}
        aria-label="Edited text"
        dir="auto"
        rows={3}
        value={text}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={onKeyDown}
        className="field-sizing-content block max-h-80 min-h-14 w-full resize-none px-2 py-1 outline-none md:text-[0.9375rem]/6.5"
      />
      <div className="flex items-center gap-2 pl-2">
        <p className="grow text-muted text-xs">The original is kept.</p>
        <Button size="sm" variant="ghost" onClick={onCancel}>
          Cancel
        </Button>
        <Button size="sm" variant="primary" disabled={!ready} onClick={() => onSave(text)}>
          Save and send
        </Button>
      </div>
    </div>
  );
}
