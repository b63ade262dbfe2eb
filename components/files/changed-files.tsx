import { FileDiff, History } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button.tsx";
import { cx } from "@/components/ui/cx.ts";
import { Notice } from "@/components/ui/states.tsx";
import { plural } from "@/lib/client/format.ts";
import type { FileChange } from "@/lib/protocol/files.ts";
import type { CallMetadata, ChatMessage } from "@/lib/protocol/messages.ts";
import { FileName } from "./file-name.tsx";
import { LineCounts } from "./line-counts.tsx";
import { usePanel } from "./panel-context.ts";
import { KeptCalls, UndoButton, useUndo } from "./undo.tsx";
import { callsIn } from "./use-answer.ts";

const ROWS_AT_FIRST = 5;

/** The lines of several writes do not add up to those of the whole change, so only Review counts them. */
function extentOf(writes: FileChange[]): ReactNode {
  if (writes.length > 1) return plural(writes.length, "edit");
  return writes[0]?.lines ? <LineCounts {...writes[0].lines} /> : "Changed";
}

/** What an answer did to the files, with Review and Undo. */
export default function ChangedFiles({ answer }: { answer: ChatMessage }): ReactNode {
  const { show } = usePanel();
  const undo = useUndo(answer.id);
  const [showsAll, setShowsAll] = useState(false);
  const { isUndone } = undo;
  const changes = answer.metadata?.changes ?? [];
  const listed = showsAll || changes.length <= ROWS_AT_FIRST + 1 ? changes : changes.slice(0, ROWS_AT_FIRST);
  const writes = callsIn(answer).flatMap(
    ({ toolMetadata }) => (toolMetadata as CallMetadata | undefined)?.changes ?? [],
  );
  const count = plural(changes.length, "file");

  return (
    <section aria-label="Changed files" className="w-full overflow-clip rounded-xl border bg-raised text-ink text-sm">
      <div className="flex items-center p-1.5 pl-3 sm:gap-1">
        <p role="status" className="flex grow items-center gap-2.5 font-semibold">
          <span className="max-sm:hidden">
            {isUndone ? <History className="text-good" /> : <FileDiff className="text-accent" />}
          </span>
          {isUndone ? `Put back ${count}` : `Changed ${count}`}
        </p>
        <Button size="sm" variant="ghost" onClick={() => show({ view: "review", runId: answer.id })}>
          Review
        </Button>
        <UndoButton undo={undo} />
      </div>
      {undo.error && (
        <Notice tone="error" className="mx-1.5 mb-1.5">
          {undo.error}
        </Notice>
      )}
      <ul className="border-t px-3 py-1.5">
        {listed.map(({ name, kind }) => {
          const isNew = kind === "created";
          const done = isNew ? "New" : extentOf(writes.filter(({ file }) => file.name === name));
          return (
            <li key={name} className="flex items-center justify-between gap-3">
              <span className={cx("flex min-w-0", isUndone && isNew && "text-muted [&_bdi]:line-through")}>
                <FileName name={name} />
              </span>
              <span key={String(isUndone)} className="shrink-0 animate-appear text-[0.8125rem] text-muted">
                {isUndone ? (isNew ? "Removed" : "As it was") : done}
              </span>
            </li>
          );
        })}
        {listed.length < changes.length && (
          <li className="pl-6.5">
            <button type="button" onClick={() => setShowsAll(true)} className="link min-h-7">
              {changes.length - listed.length} more
            </button>
          </li>
        )}
      </ul>
      <KeptCalls answer={answer} isUndone={isUndone} className="border-t" />
    </section>
  );
}
