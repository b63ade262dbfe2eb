import { type KeyboardEvent, type ReactNode, useEffect, useLayoutEffect, useRef } from "react";
import { focusMessageBox } from "@/components/composer/message-box.tsx";
import { FileList } from "./file-list.tsx";
import { FileView } from "./file-view.tsx";
import { usePanel } from "./panel-context.ts";
import { Resizer, useShare } from "./resizer.tsx";
import { Review } from "./review.tsx";
import { useRoomBeside } from "./use-shown.ts";

type FrameProps = { onClose(): void; children: ReactNode };

const LABEL = "File panel";

/** The chat's files, one of them, or an answer's changes: beside the chat, or over it in a narrow window. */
export default function Panel({ onClose }: { onClose(): void }): ReactNode {
  const { shown } = usePanel();
  const Frame = useRoomBeside() ? Beside : Sheet;
  const content = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!shown?.byItself) content.current?.focus();
  }, [shown]);
  return (
    <Frame onClose={onClose}>
      <div ref={content} tabIndex={-1} className="flex h-full min-w-0 grow flex-col outline-none">
        {shown?.view === "list" && <FileList />}
        {shown?.view === "file" && <FileView shown={shown} />}
        {shown?.view === "review" && <Review key={shown.runId} runId={shown.runId} />}
      </div>
    </Frame>
  );
}

function Beside({ onClose, children }: FrameProps): ReactNode {
  const { session } = usePanel();
  const ref = useRef<HTMLElement>(null);
  const [share, setShare] = useShare();
  useLayoutEffect(() => {
    const [panel, opener] = [ref.current, document.activeElement];
    return () => {
      if (!panel?.contains(document.activeElement)) return;
      if (opener instanceof HTMLElement && opener.isConnected && opener !== document.body) opener.focus();
      else focusMessageBox();
    };
  }, []);

  // While a run goes on, Esc is Stop here as everywhere.
  function closeOnEscape(event: KeyboardEvent): void {
    if (event.key !== "Escape" || event.defaultPrevented || !ref.current?.contains(event.target as Node)) return;
    if (session.state.get().status === "idle") onClose();
  }
  return (
    <section
      ref={ref}
      aria-label={LABEL}
      onKeyDown={closeOnEscape}
      style={{ width: `${share}%` }}
      className="relative flex min-w-80 max-w-[calc(100%-26rem)] shrink-0 border-l bg-raised"
    >
      <Resizer share={share} onChange={setShare} />
      {children}
    </section>
  );
}

/** A modal dialog, so that Esc and a phone's Back gesture close it. */
function Sheet({ onClose, children }: FrameProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={ref}
      aria-label={LABEL}
      onClose={(event) => event.target === ref.current && !ref.current.open && onClose()}
      className="mt-auto h-[calc(100dvh-0.75rem)] max-h-none w-full max-w-none animate-appear overflow-hidden rounded-t-2xl bg-raised text-ink shadow-float backdrop:bg-scrim"
    >
      {children}
    </dialog>
  );
}
