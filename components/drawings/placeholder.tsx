import type { ReactNode } from "react";
import { Spinner } from "@/components/ui/states.tsx";
import type { DrawingKind } from "@/lib/client/drawing/job.ts";

export function Placeholder({ kind }: { kind: DrawingKind }): ReactNode {
  return (
    <p className="flex h-40 items-center justify-center gap-2 text-muted text-sm">
      <Spinner />
      Drawing a {kind}…
    </p>
  );
}
