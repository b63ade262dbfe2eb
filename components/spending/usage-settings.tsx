"use client";
import type { ReactNode } from "react";
import { useRemote } from "@/lib/client/use-remote.ts";
import type { PriceList } from "@/lib/protocol/spending.ts";
import { LimitSettings } from "./limit-settings.tsx";
import { MonthReport } from "./month-report.tsx";
import { OwnLimits } from "./own-limits.tsx";
import { PriceSettings } from "./price-settings.tsx";

function Administration({ accounts }: { accounts: boolean }): ReactNode {
  const prices = useRemote<PriceList>("/api/prices");
  return (
    <>
      {accounts && <LimitSettings models={prices.value?.models ?? []} />}
      <PriceSettings prices={prices} />
    </>
  );
}

type Props = { thisMonth: string; admin: boolean; accounts: boolean };

export function UsageSettings({ thisMonth, admin, accounts }: Props): ReactNode {
  return (
    <>
      <MonthReport thisMonth={thisMonth} seesEveryone={admin && accounts} />
      <OwnLimits />
      {admin && <Administration accounts={accounts} />}
    </>
  );
}
