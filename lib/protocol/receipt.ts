import type { z } from "zod";
import type * as schemas from "./receipt-schemas.ts";

export type RunStatus = z.infer<typeof schemas.RunStatus>;
export type CancelReason = z.infer<typeof schemas.CancelReason>;
export type Ending = z.infer<typeof schemas.Ending>;
export type Outcome = z.infer<typeof schemas.Outcome>;
export type Question = z.infer<typeof schemas.Question>;
export type Hook = z.infer<typeof schemas.Hook>;
export type Answer = z.infer<typeof schemas.Answer>;
export type Usage = z.infer<typeof schemas.Usage>;
export type Cost = z.infer<typeof schemas.Cost>;
/** What one or more requests used, and what that cost if a price is known. */
export type Charge = { usage: Usage; cost?: Cost };
export type Withheld = z.infer<typeof schemas.Withheld>;
export type KeptCall = z.infer<typeof schemas.KeptCall>;
export type ReceiptCall = z.infer<typeof schemas.ReceiptCall>;

/** An assistant message's `metadata`. Times are milliseconds since 1970. */
export type Receipt = z.infer<typeof schemas.Receipt>;

export const isActive = (status: RunStatus): boolean => status === "running" || status === "blocked";
