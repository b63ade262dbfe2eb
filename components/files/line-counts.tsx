import type { ReactNode } from "react";

export function LineCounts({ added, removed }: { added: number; removed: number }): ReactNode {
  return (
    <span title="Lines added and removed" className="whitespace-nowrap tabular-nums">
      <span className="text-good">+{added}</span> <span className="text-danger">−{removed}</span>
    </span>
  );
}
