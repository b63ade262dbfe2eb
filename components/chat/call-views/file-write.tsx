import type { ReactNode } from "react";
import { DiffView } from "@/components/files/diff-view.tsx";
import { FileName } from "@/components/files/file-name.tsx";
import type { CallMetadata } from "@/lib/protocol/messages.ts";
import { type CallBodyProps, textIn } from "./call-view.ts";

/** What `write_file` or `edit_file` did to its file, or else what it was asked to do. */
export default function FileWrite({ input, part }: CallBodyProps): ReactNode {
  const change = (part.toolMetadata as CallMetadata | undefined)?.changes?.[0];
  return (
    <div className="max-h-96 overflow-y-auto rounded-xl">
      {change ? (
        <DiffView before={change.previous} after={change.file} title={<FileName name={change.file.name} />} />
      ) : (
        <DiffView before={textIn(input.old_text)} after={textIn(input.new_text ?? input.content)} />
      )}
    </div>
  );
}
