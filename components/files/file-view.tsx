// Works out what the panel has to show for a name: the file, a draft of it, an unsaved edit, or that it is gone.
import { type ReactNode, useEffect, useRef } from "react";
import { Loaded } from "@/components/ui/loaded.tsx";
import { EmptyState, Loading } from "@/components/ui/states.tsx";
import { useFileText } from "@/lib/client/files/file-content.ts";
import { useUnsavedEdits } from "@/lib/client/files/unsaved-edits.ts";
import { useStore } from "@/lib/client/use-store.ts";
import type { CallMetadata } from "@/lib/protocol/messages.ts";
import { type Draft, OpenFile } from "./open-file.tsx";
import { type ShownFile, usePanel } from "./panel-context.ts";
import { PanelHeader } from "./panel-header.tsx";
import { callsIn, NO_TURN, useAnswer } from "./use-answer.ts";
import { useDraft } from "./use-draft.ts";

export function FileView({ shown }: { shown: ShownFile }): ReactNode {
  const { session, branch, isBehind, show } = usePanel();
  const turn = useStore(session.state, ({ turns }) => turns.find(({ runId }) => runId === shown.draft?.runId));
  const part = callsIn(useAnswer(turn)).find(({ toolCallId }) => toolCallId === shown.draft?.callId);
  const fields = useDraft(turn ?? NO_TURN, part);
  const written = (part?.toolMetadata as CallMetadata | undefined)?.changes?.[0]?.file;

  const name = written?.name ?? fields.name ?? shown.name;
  // The name has to outlast the draft's turn, which goes with its branch.
  useEffect(() => {
    if (name !== shown.name) show({ ...shown, name });
  }, [name, shown, show]);

  const current = branch.value?.files.find((file) => file.name === name);
  const file = shown.version ?? current;
  const stored = useFileText(file);
  const edit = useUnsavedEdits(session.id).get(name ?? "");

  // The draft stays until the branch has the file that it became, so that the reader keeps their place.
  const settled = useRef<ShownFile["draft"]>(undefined);
  const content = fields.content ?? "";
  const isStored = written ? !isBehind : stored.value?.text === content;
  if (isStored && part?.state !== "input-streaming") settled.current = shown.draft;
  const hasEnded = part?.state === "output-error" || part?.state === "output-denied";
  const state = part?.state === "input-streaming" ? "growing" : hasEnded ? "unsaved" : "waiting";
  const draft: Draft | undefined = part && settled.current !== shown.draft ? { content, state } : undefined;

  if (draft || (name && (file || (edit && branch.value)))) {
    const isCurrent = file?.id === current?.id;
    const props = { name, file, stored, draft, isCurrent, edit: isCurrent && !draft ? edit : undefined };
    return <OpenFile key={[name, shown.draft?.callId, shown.version?.id].join()} {...props} page={shown.page} />;
  }
  return (
    <>
      <PanelHeader title={name ?? "File"} />
      <div className="p-3">
        <Loaded remote={branch}>{() => (isBehind ? <Loading /> : <Gone name={name} />)}</Loaded>
      </div>
    </>
  );
}

function Gone({ name = "The file" }: { name?: string }): ReactNode {
  const deleted = useStore(usePanel().session.state, (state) => state.deleted);
  return (
    <EmptyState title={`${name} is not here`}>
      {deleted
        ? "It was deleted with this chat."
        : "This branch of the chat has no such file. If Undo removed it, Redo brings it back."}
    </EmptyState>
  );
}
