import type { ReactNode } from "react";
import { standingOf, useOwnBudget } from "@/lib/client/spending/budget.ts";

/** For an offer that would only be refused while the person's budget is spent. */
export function WithinBudget({ children }: { children: ReactNode }): ReactNode {
  const { value: budget } = useOwnBudget();
  return budget && standingOf(budget) !== "spent" && children;
}
