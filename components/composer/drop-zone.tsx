import { type ReactNode, useEffect, useState } from "react";
import { attach } from "@/lib/client/chat/attach.ts";
import type { Session } from "@/lib/client/chat/session.ts";

/** The whole window takes files: a near miss would make the browser leave the page, and so stop the answer. */
export function DropZone({ session }: { session: Session }): ReactNode {
  const [over, setOver] = useState(false);
  useEffect(() => {
    let depth = 0;
    function onDrag(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "dragenter") depth++;
      if (event.type === "dragleave") depth = Math.max(0, depth - 1);
      if (event.type === "drop") {
        depth = 0;
        for (const file of event.dataTransfer.files) void attach(session, file);
      }
      setOver(depth > 0);
    }
    const listening = new AbortController();
    for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const) {
      addEventListener(type, onDrag, { signal: listening.signal });
    }
    return () => listening.abort();
  }, [session]);

  return (
    over && (
      <div className="pointer-events-none absolute inset-3 z-10 grid place-content-center gap-1 rounded-2xl border-2 border-accent border-dashed bg-paper/95 text-center">
        <p className="font-serif text-2xl">Drop to attach</p>
        <p className="text-muted text-sm">Documents, tables, images, code, or any other file</p>
      </div>
    )
  );
}
