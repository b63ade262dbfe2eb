import type { ReactNode } from "react";
import { RowHead } from "@/components/settings/parts.tsx";
import { Badge, Card, ProgressBar, Section } from "@/components/ui/layout.tsx";
import { Loaded } from "@/components/ui/loaded.tsx";
import { useMe } from "@/lib/client/me.ts";
import { formatRenewal, standingOf, useOwnBudget } from "@/lib/client/spending/budget.ts";
import { formatUsd, inDollars } from "@/lib/client/spending/money.ts";
import type { OwnBudget } from "@/lib/protocol/spending.ts";
import { CostLimit } from "./cost-limit.tsx";

function BudgetRow({ budget }: { budget: OwnBudget }): ReactNode {
  const { monthlyBudget, spent } = budget;
  if (monthlyBudget === null) return null;
  const standing = standingOf(budget);
  return (
    <div className="flex flex-col gap-3">
      <RowHead
        title="Monthly budget"
        badges={standing !== "fine" && <Badge tone="warn">{standing === "low" ? "Nearly spent" : "Spent"}</Badge>}
        detail={`${formatUsd(spent)} of ${inDollars(monthlyBudget)} used. It starts again on ${formatRenewal(budget)}.`}
      />
      <ProgressBar label="Budget used" value={standing === "spent" ? 1 : spent / monthlyBudget} />
    </div>
  );
}

export function OwnLimits(): ReactNode {
  const me = useMe();
  return (
    <Section title="Your limits">
      <Loaded remote={useOwnBudget()}>
        {(budget) => (
          <Card>
            <BudgetRow budget={budget} />
            <Loaded remote={me}>{({ preferences }) => <CostLimit stored={preferences.maxCost} />}</Loaded>
          </Card>
        )}
      </Loaded>
    </Section>
  );
}
