import type { MouseEvent, ReactNode } from "react";
import { directionOf } from "@/lib/client/markdown/direction.ts";
import type { Node } from "@/lib/client/markdown/tree.ts";

export function FootnoteMark({ label }: { label: string }): ReactNode {
  // Every answer may have a note 1, so the note is looked for in this text alone.
  function goToNote({ currentTarget }: MouseEvent): void {
    currentTarget
      .closest(".markdown")
      ?.querySelector<HTMLElement>(`[data-note="${CSS.escape(label)}"]`)
      ?.focus();
  }
  return (
    <sup>
      <button type="button" aria-label={`Note ${label}`} className="link px-0.5 leading-normal" onClick={goToNote}>
        {label}
      </button>
    </sup>
  );
}

export function Footnote({ note, children }: { note: Node; children: ReactNode }): ReactNode {
  return (
    <div role="note" data-note={note.label} dir={directionOf(note)} tabIndex={-1} className="footnote">
      <span>{note.label}.</span>
      <div className="min-w-0 space-y-2">{children}</div>
    </div>
  );
}
