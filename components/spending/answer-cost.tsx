import type { ReactNode } from "react";
import { formatCost } from "@/lib/client/spending/money.ts";
import type { Cost } from "@/lib/protocol/receipt.ts";

export function AnswerCost({ cost }: { cost: Cost }): ReactNode {
  return (
    <span
      title={cost.estimated ? "An estimate of what this answer cost" : "What this answer cost"}
      className="shrink-0 pl-2 text-muted text-xs tabular-nums"
    >
      <span className="sr-only">Cost: </span>
      {formatCost(cost)}
    </span>
  );
}
