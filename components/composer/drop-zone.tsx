import { type ReactNode, useEffect, useEffectEvent, useState } from "react";

type Props = { title: string; hint: string; onDrop(dropped: DataTransfer): void };

/** The whole window takes files: a near miss would make the browser leave the page, and so stop the answer. */
export function DropZone({ title, hint, onDrop }: Props): ReactNode {
  const [over, setOver] = useState(false);
  const take = useEffectEvent(onDrop);
  useEffect(() => {
    let depth = 0;
    function onDrag(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "dragenter") depth++;
      if (event.type === "dragleave") depth = Math.max(0, depth - 1);
      if (event.type === "drop") {
        depth = 0;
        take(event.dataTransfer);
      }
      setOver(depth > 0);
    }
    const listening = new AbortController();
    for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const) {
      addEventListener(type, onDrag, { signal: listening.signal });
    }
    return () => listening.abort();
  }, []);

  return (
    over && (
      <div className="pointer-events-none absolute inset-3 z-10 grid place-content-center gap-1 rounded-2xl border-2 border-accent border-dashed bg-paper/95 text-center">
        <p className="font-serif text-2xl">{title}</p>
        <p className="text-muted text-sm">{hint}</p>
      </div>
    )
  );
}
