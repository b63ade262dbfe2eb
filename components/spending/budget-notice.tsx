import { X } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { IconButton } from "@/components/ui/button.tsx";
import { Notice } from "@/components/ui/states.tsx";
import type { Session } from "@/lib/client/chat/session.ts";
import { formatRenewal, percentOf, standingOf, useOwnBudget } from "@/lib/client/spending/budget.ts";
import { inDollars } from "@/lib/client/spending/money.ts";
import { createStore } from "@/lib/client/store.ts";
import { useStore } from "@/lib/client/use-store.ts";
import type { OwnBudget } from "@/lib/protocol/spending.ts";
import { useReloadAfterSpending } from "./use-reload-after-spending.ts";

/** How often to ask during a run, in milliseconds: a long one can pass the mark for the warning. */
const whileRunning = (budget?: OwnBudget): number => (budget?.monthlyBudget ? 10_000 : 0);

/** The warning that was dismissed in this tab. Another month or another budget warns again. */
const dismissed = createStore("");

/** Above the message box, when the person's budget is nearly or wholly spent. */
export function BudgetNotice({ session }: { session: Session }): ReactNode {
  const running = useStore(session.state, ({ status }) => status === "running");
  const hasProblem = useStore(session.state, ({ problem }) => problem !== undefined);
  const { value: budget, reload } = useOwnBudget({ refreshInterval: running ? whileRunning : 0 });
  const lastDismissed = useStore(dismissed);
  useReloadAfterSpending(session, reload);
  // A refused message has a notice of its own, which says the same.
  if (!budget || budget.monthlyBudget === null || hasProblem) return null;

  const standing = standingOf(budget);
  const amount = inDollars(budget.monthlyBudget);
  const usage = (
    <Link href="/settings/usage" prefetch={false} className="link whitespace-nowrap">
      See your usage
    </Link>
  );
  if (standing === "spent") {
    return (
      <Notice tone="warn">
        Your monthly budget of {amount} is spent. You can go on from {formatRenewal(budget)}, or when an administrator
        raises it. Your chats and what you type here are kept. {usage}
      </Notice>
    );
  }
  const warning = `${budget.renewsAt} ${amount}`;
  if (standing === "fine" || warning === lastDismissed) return null;
  return (
    <Notice
      tone="warn"
      action={
        <IconButton size="sm" label="Dismiss" className="-my-1 -mr-1.5" onClick={() => dismissed.set(warning)}>
          <X />
        </IconButton>
      }
    >
      You have used {percentOf(budget.spent, budget.monthlyBudget)}% of your monthly budget of {amount}. Answers stop
      when it is spent. {usage}
    </Notice>
  );
}
