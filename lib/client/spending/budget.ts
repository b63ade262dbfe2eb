import type { SWRConfiguration } from "swr";
import type { OwnBudget } from "../../protocol/spending.ts";
import { type Remote, useRemote } from "../use-remote.ts";

const WARN_FROM_PERCENT = 80;

/** Rounded down, after the error of the division is dropped: $2.40 of $3 is 80%, not 79%. */
export const percentOf = (spent: number, budget: number): number =>
  Math.floor(Number(((spent / budget) * 100).toFixed(6)));

export const useOwnBudget = (options?: SWRConfiguration<OwnBudget>): Remote<OwnBudget> =>
  useRemote("/api/budget", options);

export function standingOf({ monthlyBudget, spent }: OwnBudget): "fine" | "low" | "spent" {
  if (monthlyBudget === null) return "fine";
  if (spent >= monthlyBudget) return "spent";
  return percentOf(spent, monthlyBudget) >= WARN_FROM_PERCENT ? "low" : "fine";
}

/** By the reader's own clock, on which a month in UTC seldom begins at midnight. */
export const formatRenewal = ({ renewsAt }: OwnBudget): string =>
  new Date(renewsAt).toLocaleString(undefined, { month: "long", day: "numeric", hour: "numeric", minute: "2-digit" });
