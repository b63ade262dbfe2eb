import type { ReactNode } from "react";
import { usePanel } from "@/components/files/panel-context.ts";
import { SaveDraft } from "@/components/files/save-draft.tsx";
import { draftFor } from "@/components/files/use-draft.ts";
import { Button } from "@/components/ui/button.tsx";
import { type CallBodyProps, textIn } from "./call-view.ts";

/** Under a write that its run never got to. */
export default function UnwrittenFile({ turn, input, part }: CallBodyProps): ReactNode {
  const { show } = usePanel();
  const [name, content] = [textIn(input.name) || undefined, textIn(input.content)];
  if (!content) return <p className="px-3 py-2 text-muted">The file is unchanged.</p>;
  const draft = draftFor(turn, part);
  return (
    <div className="p-1.5 pl-3">
      <SaveDraft name={name} content={content}>
        {draft && (
          <Button size="sm" variant="ghost" onClick={() => show({ view: "file", name, draft })}>
            Read it
          </Button>
        )}
      </SaveDraft>
    </div>
  );
}
