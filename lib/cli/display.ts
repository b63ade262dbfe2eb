// The answer goes to standard output, and everything about it to standard error.
import type { ChatChunk } from "../protocol/messages.ts";
import type { Outcome, Receipt } from "../protocol/receipt.ts";
import { inDollars } from "../util/money.ts";

/** A terminal would obey the control characters in a model's text. */
const harmless = (text: string): string => text.replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, "");

let midLine = false;

export function write(text: string): void {
  process.stdout.write(process.stdout.isTTY ? harmless(text) : text);
  midLine = !text.endsWith("\n");
}

export function endLine(): void {
  if (midLine) write("\n");
}

export function note(text: string, end = "\n"): void {
  endLine();
  process.stderr.write(harmless(text) + end);
}

export function show(chunk: ChatChunk): void {
  if (chunk.type === "text-delta") write(chunk.delta);
  else if (chunk.type === "text-end") endLine();
  else if (chunk.type === "reset-step") note("That was the model's reasoning. Its answer follows.");
  else if (chunk.type === "tool-input-available")
    note(`→ ${chunk.toolName} ${JSON.stringify(chunk.input).slice(0, 200)}`);
  else if (chunk.type === "data-activity" && chunk.data.kind === "retrying")
    note(`Trying again: ${chunk.data.message}`);
}

const MEANING: Partial<Record<Outcome, string>> = {
  interrupted: "interrupted, it may have had effects",
  "not-started": "never started",
};

export function describeReceipt({
  status,
  reason,
  error,
  calls,
  usage,
  cost,
  withheld = [],
  withheldTools = [],
  warnings = [],
}: Receipt): string {
  const refused = [...withheld, ...withheldTools].join(", ");
  return [
    reason ? `${status}: ${reason}` : status,
    ...(error ? [error] : []),
    ...(reason === "budget" ? ["your budget for this month is spent"] : []),
    ...(refused ? [`the model's server refused ${refused}`] : []),
    ...warnings,
    ...calls.map(({ tool, outcome, contained }) => `${tool} ${contained ? outcome : (MEANING[outcome] ?? outcome)}`),
    `${usage.estimated ? "about " : ""}${usage.inputTokens} tokens in, ${usage.outputTokens} out`,
    ...(cost ? [`${cost.estimated ? "about " : ""}${inDollars(cost.usd)}`] : []),
  ].join(" · ");
}
