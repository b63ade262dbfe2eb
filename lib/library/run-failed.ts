import type { Receipt } from "../protocol/receipt.ts";

/** The model refused or broke off, or the run could store nothing. */
export class RunFailed extends Error {
  override readonly name = "RunFailed";
  /** With the run's id, and the text that it had written. */
  readonly receipt: Receipt & { id: string; text: string };

  constructor(receipt: RunFailed["receipt"]) {
    super(receipt.error ?? `The run failed: ${receipt.reason}.`);
    this.receipt = receipt;
  }
}
