import type { SWRConfiguration } from "swr";
import type { OwnBudget } from "../../protocol/spending.ts";
import { type Remote, useRemote } from "../use-remote.ts";

const WARN_FROM = 0.8;

export const useOwnBudget = (options?: SWRConfiguration<OwnBudget>): Remote<OwnBudget> =>
  useRemote("/api/budget", options);

export function standingOf({ monthlyBudget, spent }: OwnBudget): "fine" | "low" | "spent" {
  if (monthlyBudget === null) return "fine";
  if (spent >= monthlyBudget) return "spent";
  return spent / monthlyBudget >= WARN_FROM ? "low" : "fine";
}

/** By the reader's own clock, on which a month in UTC seldom begins at midnight. */
export const formatRenewal = ({ renewsAt }: OwnBudget): string =>
  new Date(renewsAt).toLocaleString(undefined, { month: "long", day: "numeric", hour: "numeric", minute: "2-digit" });
