// The seam through which every request to a model goes. `lib/spending` fills it.
import type { Charge } from "../protocol/receipt.ts";
import type { Price } from "../protocol/spending.ts";
import type { Model, StepListener, StepRequest, StepResult } from "./model.ts";

/** Whom a request is for, and why. */
export type Payer = {
  userId: string;
  chatId?: string;
  /** `api` is a request to `/v1`. `test` is an administrator's try of a provider, which is counted and never refused. */
  purpose: "step" | "title" | "summary" | "api" | "test";
  /** The model is the server's own choice for titles and summaries, so the person needs no right to it. */
  isTaskModel?: boolean;
  /** Called just before the request is refused or cut because the person's budget is spent. */
  onOverBudget?(): void;
  /** The same, because the person is suspended. */
  onSuspended?(): void;
};

/** One request, which has been allowed. */
export interface MeteredRequest {
  readonly price?: Price;
  /**
   * As `Model.step`. If the budget runs out meanwhile, it closes the connection and rejects with an `over-budget`
   * refusal. `promptTokens` saves estimating them again.
   */
  send(request: StepRequest & { promptTokens?: number }, listener: StepListener): Promise<StepResult>;
  /** What it has used until now. Once `send` has settled or its signal is aborted, this is what the ledger keeps. */
  charge(): Charge;
}

export interface Meter {
  /** Reads where the person stands, beside a command's other reads, so that `admit` and `begin` wait for nothing. */
  prepare(userId: string): Promise<void>;
  /** Refuses as `begin` would. It asks for the model only if the person has limits. */
  admit(payer: Payer, model: () => Promise<Model | undefined>): Promise<void>;
  /** Refuses with `over-budget`, or with `forbidden` a model that this person may not use. */
  begin(payer: Payer, model: Model): Promise<MeteredRequest>;
}
