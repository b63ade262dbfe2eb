// Why a person may not send a request.
import { mayUse } from "../accounts/limits.ts";
import type { Payer } from "../models/meter.ts";
import type { Model } from "../models/model.ts";
import { Refusal } from "../protocol/errors.ts";
import { SIGN_IN_PROBLEMS } from "../protocol/sign-in-problems.ts";
import { inDollars } from "../util/money.ts";
import type { Balance } from "./balances.ts";
import { startOfNextMonth } from "./months.ts";
import { tariffOf } from "./prices.ts";

function overBudget({ limits }: Balance): Refusal {
  const day = new Date(startOfNextMonth(Date.now())).toLocaleDateString("en", { dateStyle: "long", timeZone: "UTC" });
  return new Refusal(
    "over-budget",
    `Your budget of ${inDollars(limits.monthlyBudget ?? 0)} for this month is spent. ` +
      `It renews on ${day} (UTC), or an administrator can raise it.`,
  );
}

/** For a person who is suspended or has spent their budget: tells `payer`, and gives the reason. */
export function turnAway(balance: Balance, payer: Payer): Refusal {
  if (balance.isSuspended) {
    payer.onSuspended?.();
    return new Refusal("forbidden", SIGN_IN_PROBLEMS.suspended);
  }
  payer.onOverBudget?.();
  return overBudget(balance);
}

export function checkBudget(balance: Balance, payer: Payer): void {
  if (balance.isSpent || balance.isSuspended) throw turnAway(balance, payer);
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
