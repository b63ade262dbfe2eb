// Every request to a model is allowed, sent and counted here.
import { randomUUID } from "node:crypto";
import { CACHE_MS, type Cache } from "../accounts/cache.ts";
import type { Database } from "../db/database.ts";
import { driverError } from "../db/errors.ts";
import type { Meter, MeteredRequest, Payer } from "../models/meter.ts";
import type { Model } from "../models/model.ts";
import { tokensInRequest } from "../models/prompt-tokens.ts";
import { DEMO_PROVIDER } from "../protocol/providers.ts";
import type { OwnBudget } from "../protocol/spending.ts";
import { atMost } from "../util/at-most.ts";
import { usdOf } from "../util/money.ts";
import { cleanText } from "../util/text.ts";
import { type Balance, Balances } from "./balances.ts";
import { Ledger } from "./ledger.ts";
import { dayOf, startOfNextMonth } from "./months.ts";
import { tariffOf } from "./prices.ts";
import { checkBudget, checkModel, turnAway } from "./refusals.ts";
import { Tally } from "./tally.ts";

// How old a balance may be. A request allows a second more than the command that led to it, and so finds it fresh.
const FOR_COMMAND = { withBudget: 0, without: CACHE_MS - 1000 };
const FOR_REQUEST = { withBudget: 1000, without: CACHE_MS };
const CLOSE_PATIENCE_MS = 1000;
/** A longer name would not fit the index of the day's sums. */
const LONGEST_NAME = 500;

export type OpenMeter = Meter & {
  /** Resolves when the ledger has all that this process has counted. */
  flush(): Promise<void>;
  budgetOf(userId: string): Promise<OwnBudget>;
  close(): Promise<void>;
};

type Parts = { database: Database; cache: Pick<Cache, "onDrop">; onError(doing: string, error: unknown): void };

/** The demo is a script in this process: it needs no right, and costs nothing. */
const isDemo = (model: Model): boolean => model.provider === DEMO_PROVIDER;

export function openMeter({ database, cache, onError }: Parts): OpenMeter {
  const balances = new Balances(database);
  const ledger = new Ledger(database, balances, (error) => onError("writing the ledger", driverError(error)));
  cache.onDrop(() => {
    balances.outdate();
    ledger.flush();
  });

  async function balanceOf(userId: string, oldestMs: typeof FOR_REQUEST): Promise<Balance> {
    const balance = balances.of(userId);
    await balances.refresh([balance], oldestMs);
    return balance;
  }

  async function begin(payer: Payer, model: Model): Promise<MeteredRequest> {
    const { userId: payerId, chatId, purpose } = payer;
    const balance = await balanceOf(payerId, FOR_REQUEST);
    const isLimited = purpose !== "test";
    if (isLimited) checkBudget(balance, payer);
    if (isLimited && !isDemo(model)) checkModel(balance, payer, model);
    const tariff = tariffOf(balance.prices, model)?.tariff;
    const tally = new Tally(tariff);

    const send: MeteredRequest["send"] = async ({ promptTokens, signal, ...request }, listener) => {
      signal.throwIfAborted();
      const controller = new AbortController();
      const follow = (): void => controller.abort(signal.reason);
      signal.addEventListener("abort", follow);
      function cut(): void {
        if (isLimited) controller.abort(turnAway(balance, payer));
      }
      const counting = tally.start(promptTokens ?? tokensInRequest(request), listener);
      const name = cleanText(model.name.slice(0, LONGEST_NAME));
      const day = dayOf(Date.now());
      const key = { id: randomUUID(), payerId, chatId, purpose, day, provider: model.provider, model: name };
      const close = isDemo(model) ? undefined : ledger.open({ key, tally, balance, cut });
      try {
        const result = await model.step({ ...request, signal: controller.signal }, counting);
        tally.finish(result);
        return result;
      } catch (error) {
        tally.breakOff(controller.signal.aborted);
        controller.signal.throwIfAborted();
        throw error;
      } finally {
        signal.removeEventListener("abort", follow);
        close?.();
      }
    };
    return { price: tariff?.(0), send, charge: () => tally.charge() };
  }

  return {
    begin,
    prepare: async (userId) => void (await balanceOf(userId, FOR_COMMAND)),
    async admit(payer, findModel) {
      const balance = await balanceOf(payer.userId, FOR_REQUEST);
      checkBudget(balance, payer);
      const model = balance.hasBudget || balance.limits.models ? await findModel() : undefined;
      if (model && !isDemo(model)) checkModel(balance, payer, model);
    },
    flush: () => ledger.flush(),
    async budgetOf(userId) {
      await ledger.flush();
      const { limits, spent } = await balanceOf(userId, { withBudget: 0, without: 0 });
      const { monthlyBudget, models } = limits;
      return { monthlyBudget, models, spent: usdOf(spent), renewsAt: startOfNextMonth(Date.now()) };
    },
    close: () => atMost(CLOSE_PATIENCE_MS, ledger.close()),
  };
}
