import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { cx } from "@/components/ui/cx.ts";
import { setEdit, type UnsavedEdit } from "@/lib/client/files/unsaved-edits.ts";
import { isComposing } from "@/lib/client/shortcuts.ts";
import type { FileRef } from "@/lib/protocol/files.ts";
import { formatOf } from "./formats.ts";
import { usePanel } from "./panel-context.ts";
import { SOURCE_TEXT } from "./text-views.tsx";

/** `stored` is the text of `file`, and `text` is that with the `edit`, if there is one. */
type Props = { name: string; file?: FileRef; stored?: string; text: string; edit?: UnsavedEdit; takesFocus: boolean };

/** Without this, Esc would go on to stop the run or close the panel. */
function leaveField(event: KeyboardEvent<HTMLElement>): void {
  if (event.key !== "Escape" || isComposing(event.nativeEvent)) return;
  event.preventDefault();
  event.currentTarget.closest<HTMLElement>("[tabindex='-1']")?.focus();
}

export function Editor({ name, file, stored, text, edit, takesFocus }: Props): ReactNode {
  const { session } = usePanel();
  const ref = useRef<HTMLTextAreaElement>(null);
  useEffect(() => void (takesFocus && ref.current?.focus()), [takesFocus]);

  function change(typed: string): void {
    // A text area ends every line with "\n", whatever the file has.
    const onlyCrLf = text.includes("\r\n") && !/(?<!\r)\n/.test(text);
    const next = onlyCrLf ? typed.replaceAll("\n", "\r\n") : typed;
    setEdit(session.id, name, next === stored ? undefined : { text: next, base: edit ? edit.base : file?.id });
  }
  return (
    <textarea
      ref={ref}
      data-file-editor
      aria-label={`Text of ${name}`}
      dir="auto"
      spellCheck={formatOf(name) === "markdown"}
      autoCapitalize="off"
      value={text.replaceAll("\r\n", "\n")}
      onChange={(event) => change(event.target.value)}
      onKeyDown={leaveField}
      className={cx(SOURCE_TEXT, "min-h-0 grow resize-none pointer-coarse:text-base outline-none")}
    />
  );
}
