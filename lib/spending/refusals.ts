// Why a person may not send a request.
import { mayUse } from "../accounts/limits.ts";
import type { Payer } from "../models/meter.ts";
import type { Model } from "../models/model.ts";
import { Refusal } from "../protocol/errors.ts";
import { inDollars } from "../util/money.ts";
import type { Balance } from "./balances.ts";
import { startOfNextMonth } from "./months.ts";
import { tariffOf } from "./prices.ts";

export function overBudget({ limits }: Balance): Refusal {
  const day = new Date(startOfNextMonth(Date.now())).toLocaleDateString("en", { dateStyle: "long", timeZone: "UTC" });
  return new Refusal(
    "over-budget",
    `Your budget of ${inDollars(limits.monthlyBudget ?? 0)} for this month is spent. ` +
      `It renews on ${day} (UTC), or an administrator can raise it.`,
  );
}

export function checkBudget(balance: Balance, payer: Payer): void {
  if (!balance.isSpent) return;
  payer.onOverBudget?.();
  throw overBudget(balance);
}

export function checkModel({ limits, prices, hasBudget }: Balance, payer: Payer, model: Model): void {
  if (!payer.isTaskModel && !mayUse(limits.models, model.provider, model.name))
    throw new Refusal("forbidden", `You may not use ${model.name}. Choose another model, or ask an administrator.`);
  if (hasBudget && !tariffOf(prices, model)) {
    throw new Refusal(
      "forbidden",
      `${model.name} has no price, so it cannot be counted against your budget. ` +
        "Choose another model, or ask an administrator to set its price.",
    );
  }
}
