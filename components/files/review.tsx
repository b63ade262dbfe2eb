import type { ReactNode } from "react";
import { Loaded } from "@/components/ui/loaded.tsx";
import { EmptyState, Notice } from "@/components/ui/states.tsx";
import { versionsPath } from "@/lib/client/files/file-content.ts";
import { plural } from "@/lib/client/format.ts";
import { useRemote } from "@/lib/client/use-remote.ts";
import { useStore } from "@/lib/client/use-store.ts";
import type { FileVersion } from "@/lib/protocol/files.ts";
import { DiffView } from "./diff-view.tsx";
import { FileName } from "./file-name.tsx";
import { usePanel } from "./panel-context.ts";
import { PanelHeader } from "./panel-header.tsx";
import { KeptCalls, UndoButton, useUndo } from "./undo.tsx";
import { useAnswer } from "./use-answer.ts";

/** All that one answer did to the files, each from before its first write to after its last. */
export function Review({ runId }: { runId: string }): ReactNode {
  const { session } = usePanel();
  const answer = useAnswer(useStore(session.state, ({ turns }) => turns.find((turn) => turn.runId === runId)));
  const loaded = useStore(session.state, (state) => state.loaded);
  const undo = useUndo(runId);
  const changes = answer?.metadata?.changes;
  if (!answer || !changes) {
    return (
      <>
        <PanelHeader title="Review" />
        {loaded && <EmptyState title="That answer is not in view">Go back to it, and choose Review there.</EmptyState>}
      </>
    );
  }
  return (
    <>
      <PanelHeader title={`Changes to ${plural(changes.length, "file")}`} />
      <div className="min-h-0 grow overflow-y-auto">
        <div className="space-y-3 px-3 pb-3">
          {changes.map(({ name }) => (
            <FileChanges key={name} name={name} runId={runId} />
          ))}
        </div>
      </div>
      <div className="border-t bg-paper text-sm">
        <KeptCalls answer={answer} isUndone={undo.isUndone} className="border-b" />
        {undo.error && (
          <Notice tone="error" className="m-2">
            {undo.error}
          </Notice>
        )}
        <div className="flex items-center justify-between gap-2 p-2 pl-3">
          <p className="text-muted text-xs">{undo.isUndone && "These changes are undone."}</p>
          <UndoButton undo={undo} what=" these changes" />
        </div>
      </div>
    </>
  );
}

/** By the file's versions, which also have what a sub-agent wrote. */
function FileChanges({ name, runId }: { name: string; runId: string }): ReactNode {
  const remote = useRemote<{ versions: FileVersion[] }>(versionsPath(usePanel().session, name));
  const isOwn = (version: FileVersion): boolean => version.by === "model" && version.runId === runId;
  return (
    <section aria-label={name}>
      <Loaded remote={remote}>
        {({ versions }) =>
          versions.some(isOwn) && (
            <DiffView
              before={versions[versions.findIndex(isOwn) - 1]?.file}
              after={versions.findLast(isOwn)?.file}
              title={<FileName name={name} />}
            />
          )
        }
      </Loaded>
    </section>
  );
}
