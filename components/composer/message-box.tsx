import { type ClipboardEvent, type KeyboardEvent, type ReactNode, useLayoutEffect, useReducer, useRef } from "react";
import { attach } from "@/lib/client/chat/attach.ts";
import type { Session } from "@/lib/client/chat/session.ts";
import { joinDrafts } from "@/lib/client/drafts.ts";
import { isComposing } from "@/lib/client/shortcuts.ts";
import { patch } from "@/lib/client/store.ts";
import { useStore } from "@/lib/client/use-store.ts";

const BOX_ID = "message-box";
const TEXT = "col-start-1 row-start-1 min-w-0 px-4 pt-3.5 pb-1.5 text-base/6 md:text-[0.9375rem]/6";
/** More than fills the box at its tallest. */
const MIRRORED_CHARACTERS = 3000;

const isTouch = (): boolean => matchMedia("(pointer: coarse)").matches;

/** For a control that is about to disappear. On a phone the focus would bring up the keyboard. */
export function focusMessageBox(): void {
  if (!isTouch()) document.getElementById(BOX_ID)?.focus();
}

/** A phone's keyboard has no Shift+Enter, so there Enter makes a new line. A keyboard beside it can add Mod or Alt. */
export function isSendKey(event: KeyboardEvent): boolean {
  if (event.key !== "Enter" || event.shiftKey || isComposing(event.nativeEvent)) return false;
  return !isTouch() || event.ctrlKey || event.metaKey || event.altKey;
}

type Props = { session: Session; placeholder: string; onEnter(later: boolean): void };

export function MessageBox({ session, placeholder, onEnter }: Props): ReactNode {
  const text = useStore(session.draft, (draft) => draft.text);
  const ref = useRef<HTMLTextAreaElement>(null);
  const [, renderAgain] = useReducer((count: number) => count + 1, 0);

  useLayoutEffect(() => {
    // Views subscribe to their stores in effects, which React puts off until its next render, or until it is idle.
    // Meanwhile each key would be wiped from the box.
    renderAgain();
    // What was typed before the page became interactive, and so before its draft was shown.
    const early = ref.current?.value;
    const draft = session.draft.get();
    if (early && early !== draft.text) session.draft.set(joinDrafts([draft, { text: early, files: [] }]));
    if (!document.querySelector("dialog[open]")) focusMessageBox();
  }, [session]);

  function onKeyDown(event: KeyboardEvent): void {
    if (!isSendKey(event)) return;
    event.preventDefault();
    onEnter(event.altKey);
  }

  function onPaste({ clipboardData }: ClipboardEvent): void {
    // Office puts a picture of the copied text beside the text itself.
    if (clipboardData.types.includes("text/html") && clipboardData.getData("text/plain").trim()) return;
    for (const file of clipboardData.files) void attach(session, file);
  }

  return (
    // An unseen copy of the text gives the box its height, with no measuring on a keystroke.
    <div className="grid">
      <div
        aria-hidden
        data-text={`${text.slice(0, MIRRORED_CHARACTERS)} `}
        className={`${TEXT} wrap-anywhere invisible max-h-[35dvh] overflow-hidden whitespace-pre-wrap after:content-[attr(data-text)]`}
      />
      <textarea
        ref={ref}
        id={BOX_ID}
        aria-label="Message"
        dir="auto"
        rows={1}
        placeholder={placeholder}
        value={text}
        onChange={(event) => patch(session.draft, { text: event.target.value })}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
        className={`${TEXT} resize-none outline-none`}
      />
    </div>
  );
}
