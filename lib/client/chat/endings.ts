// What the reader is told about how a run ended.
import type { Receipt, ReceiptCall } from "../../protocol/receipt.ts";
import { plural } from "../format.ts";

/** `note` is shown under the answer, `spoken` is for screen readers, and `offer` is the way on. */
export type EndingWords = { note?: string; spoken: string; offer?: "Continue" | "Retry" };

const NOTES: Record<NonNullable<Receipt["reason"]>, string> = {
  user: "You stopped this answer",
  disconnected: "Stopped when the tab closed or the connection dropped",
  timeout: "Stopped at its deadline",
  aborted: "Stopped by the program that asked for it",
  superseded: "Set aside for your next message",
  shutdown: "Stopped when the server shut down",
  length: "Cut short at the model's length limit",
  "step-limit": "Paused at the limit of steps for one answer",
  "cost-limit": "Paused at the cost limit for one answer",
  budget: "Stopped because your budget for the month was spent",
  shared: "Shared before this answer was finished",
  lost: "Cut off when the server went down or lost its database",
  provider: "The model could not answer",
};

function describeInterrupted(calls: ReceiptCall[]): string {
  const fact = `${plural(calls.length, calls.every(({ child }) => child) ? "sub-agent" : "call")} interrupted`;
  const outside = calls.filter(({ contained }) => !contained).length;
  if (outside === 0) return fact;
  const which = outside < calls.length ? `${outside} of them` : outside === 1 ? "it" : "they";
  return `${fact}, ${which} may have had effects`;
}

/** What became of the calls that did not finish. */
export function describeCalls({ calls }: Receipt): string[] {
  const interrupted = calls.filter(({ outcome }) => outcome === "interrupted");
  const unstarted = calls.filter(({ outcome }) => outcome === "not-started").length;
  const facts = interrupted.length > 0 ? [describeInterrupted(interrupted)] : [];
  if (unstarted > 0) facts.push(`${facts.length > 0 ? unstarted : plural(unstarted, "call")} never started`);
  return facts;
}

export function describeEnding(receipt: Receipt): EndingWords | undefined {
  const { status, reason, calls } = receipt;
  if (status === "running") return undefined;
  if (status === "blocked") {
    const approval = calls.some((call) => call.hook?.kind === "approval");
    return { spoken: approval ? "A call needs your approval." : "A question needs your answer." };
  }
  if (!reason) return { spoken: "Answer complete." };
  const verdict = { completed: "Answer unfinished", cancelled: "Answer stopped", failed: "Answer failed" }[status];
  const spoken = `${[verdict, ...describeCalls(receipt)].join(". ")}.`;
  if (reason === "superseded") return { note: NOTES[reason], spoken };
  return { note: NOTES[reason], spoken, offer: reason === "provider" ? "Retry" : "Continue" };
}
