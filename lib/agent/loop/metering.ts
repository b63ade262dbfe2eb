// How the loop's requests reach the meter.
import { throughOutage } from "../../db/through-outage.ts";
import { chargeOf } from "../../log/charges.ts";
import type { MeteredRequest, Payer } from "../../models/meter.ts";
import { type Model, ModelError } from "../../models/model.ts";
import { unlessAborted } from "../../util/unless-aborted.ts";
import { type Asker, chatModel, type Job, topOf } from "./job.ts";

/** Before a command stores anything, refuses a person who is over their budget, or may not use the chat's model. */
export function admitRun(asker: Asker, signal = new AbortController().signal): Promise<void> {
  // A provider that cannot be used is for the run to report, so that the message is kept.
  const model = (): Promise<Model | undefined> =>
    chatModel(asker, signal).catch((error: unknown) => {
      if (error instanceof ModelError) return undefined;
      throw error;
    });
  return asker.runtime.meter.admit({ userId: asker.userId, purpose: "step" }, model);
}

export function payerOf({ runtime, userId, chatId, attempt }: Job, purpose: Payer["purpose"], model: Model): Payer {
  const isTaskModel = purpose !== "step" && model.name === runtime.settings.taskModel;
  // A title is written after its run has ended.
  const onOverBudget = purpose === "title" ? undefined : (): void => attempt.cancel("budget");
  const onSuspended = purpose === "title" ? undefined : (): void => attempt.cancel("user");
  return { userId, chatId, purpose, isTaskModel, onOverBudget, onSuspended };
}

/** Stop does not wait for it, and a short outage does not fail it. */
export function beginRequest(
  job: Job,
  purpose: Payer["purpose"],
  model: Model,
  signal: AbortSignal,
): Promise<MeteredRequest> {
  const { meter, settings } = job.runtime;
  const begin = (): Promise<MeteredRequest> => meter.begin(payerOf(job, purpose, model), model);
  return unlessAborted(
    throughOutage(settings.leaseSeconds * 1000, begin, () => signal.aborted),
    signal,
  );
}

export const maxCostOf = ({ chat, profile }: Job): number | undefined => chat.options.maxCost ?? profile.maxCost;

/** A run and its sub-agents share one limit. */
export function isAtMaxCost(job: Job): boolean {
  const maxCost = maxCostOf(job);
  return maxCost !== undefined && (chargeOf(topOf(job).attempt.run).cost?.usd ?? 0) >= maxCost;
}
