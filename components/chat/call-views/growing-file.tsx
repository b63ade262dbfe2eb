import type { ReactNode } from "react";
import { usePanel } from "@/components/files/panel-context.ts";
import { draftFor, useDraft } from "@/components/files/use-draft.ts";
import { Button } from "@/components/ui/button.tsx";
import { LiveMark } from "@/components/ui/marks.tsx";
import type { CallBodyProps } from "./call-view.ts";

/** In characters: more than the few lines that there is room for. */
const TAIL = 600;

/** The end of a text, from the start of a line if one is near, so that its lines do not wrap anew with each token. */
function tailOf(text: string): string {
  const near = text.slice(-4 * TAIL);
  return near.slice(near.lastIndexOf("\n", near.length - TAIL) + 1).trimEnd();
}

/** The card of a file that the model is writing or editing. It shows the last lines, unless the panel shows them all. */
export default function GrowingFile({ turn, part }: CallBodyProps): ReactNode {
  const { shown, show } = usePanel();
  const { name, content, new_text: replacement } = useDraft(turn, part);
  const isEdit = part.toolName === "edit_file";
  const title = `${isEdit ? "Editing" : "Writing"} ${name ?? "a file"}`;
  const draft = draftFor(turn, part);
  const isInPanel = shown?.view === "file" && shown.draft?.callId === part.toolCallId;
  const text = content ?? replacement;
  return (
    <section aria-label={title} className="rounded-xl border bg-raised text-sm">
      <div className="flex min-h-10 items-center gap-2.5 pr-1 pl-3">
        <LiveMark className="mx-0.75" />
        <span className="min-w-0 grow truncate">{title}</span>
        {draft && !isEdit && !isInPanel && (
          <Button size="sm" variant="ghost" onClick={() => show({ view: "file", name, draft })}>
            Watch
          </Button>
        )}
      </div>
      {text && !isInPanel && (
        <div className="mask-t-from-60% mb-2.5 flex h-28 flex-col justify-end overflow-hidden px-3">
          <p className="wrap-anywhere whitespace-pre-wrap text-[0.8125rem]/5 text-muted">{tailOf(text)}</p>
        </div>
      )}
    </section>
  );
}
