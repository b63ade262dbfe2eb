import type { ReactNode } from "react";
import { EveryCharacter } from "@/components/chat/call-values.tsx";
import { textIn } from "@/components/chat/call-views/call-view.ts";
import { useMemory } from "./use-memories.ts";

/** The input of `forget` is only an id, and nobody can judge that. */
export default function MemoryToForget({ input }: { input: Record<string, unknown> }): ReactNode {
  const { value, error } = useMemory(textIn(input.id));
  if (value === undefined) return error && <p className="text-danger">{error}</p>;
  if (!value || value.forgotten) return <p className="text-muted">No memory has this id.</p>;
  return (
    <p className="wrap-anywhere">
      <span className="text-muted">It would forget: </span>
      <bdi>
        <EveryCharacter text={value.text} />
      </bdi>
    </p>
  );
}
