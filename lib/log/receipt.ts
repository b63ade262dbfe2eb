import type { RunDetails, TimelineEntry } from "../protocol/messages.ts";
import type { Receipt, ReceiptCall } from "../protocol/receipt.ts";
import { chargeOf } from "./charges.ts";
import { effectsOf, stayedInside } from "./effects.ts";
import { type Call, outcomeOf, pendingSteers, type Run } from "./run.ts";
import { askingCalls } from "./sub-agents.ts";

const union = <T>(known: T[] = [], more: T[] = []): T[] => [...new Set([...known, ...more])];

function receiptCall(call: Call): ReceiptCall {
  const { id, tool } = call.request;
  const asking = call.hook && call.child && askingCalls(call.child)[0]?.request;
  return {
    id,
    tool,
    outcome: outcomeOf(call),
    ...(call.end?.outcome === "interrupted" && stayedInside(call) && { contained: true }),
    ...(call.hook && { hook: call.hook }),
    ...(asking && { asking: { id: asking.id, tool: asking.tool, input: asking.input } }),
    ...(call.child && { child: toReceipt(call.child) }),
  };
}

/** If a summary has been made since the latest step, no provider has counted what is left, so it is an estimate. */
function tokensSinceSummary({ events, steps }: Run): number | undefined {
  const step = steps.at(-1);
  if (!step) return undefined;
  const savings = events
    .slice(events.lastIndexOf(step.start))
    .flatMap((event) => (event.type === "history.compacted" ? (event.savedTokens ?? []) : []));
  if (savings.length === 0) return undefined;
  const before = step.start.promptTokens + (step.end?.usage.outputTokens ?? 0);
  return Math.max(
    0,
    savings.reduce((left, saved) => left - saved, before),
  );
}

/** A client merges each receipt into the one before, so a key that has been sent is never left out later. */
export function toReceipt(run: Run): Receipt {
  const receipt: Receipt = {
    status: run.status,
    ...run.end?.ending,
    calls: run.calls.map(receiptCall),
    ...chargeOf(run),
    startedAt: run.startedAt,
    steers: run.end ? [] : pendingSteers(run),
  };
  if (run.end && !run.isEndUnstored) receipt.endedAt = run.end.at;
  for (const { start, end } of run.steps) {
    const { inputTokens = 0, outputTokens = 0 } = end?.usage ?? {};
    receipt.model = start.model;
    if (end?.withheld) receipt.withheld = union(receipt.withheld, end.withheld);
    if (end?.withheldTools) receipt.withheldTools = union(receipt.withheldTools, end.withheldTools);
    if (end?.warnings) receipt.warnings = union(receipt.warnings, end.warnings);
    const window = start.window ?? receipt.context?.window;
    receipt.context = { tokens: (inputTokens || start.promptTokens) + outputTokens, ...(window && { window }) };
  }
  if (receipt.context) receipt.context.tokens = tokensSinceSummary(run) ?? receipt.context.tokens;
  const { changes, kept } = effectsOf(run);
  if (changes.length > 0) {
    receipt.changes = changes.map(({ file, previous }) => ({
      name: file.name,
      kind: previous ? "changed" : "created",
    }));
    receipt.kept = kept;
  }
  return receipt;
}

export function toDetails(run: Run): RunDetails {
  const timeline = run.steps.flatMap(({ start, end, calls }): TimelineEntry[] => [
    {
      kind: "step",
      model: start.model,
      startedAt: start.at,
      endedAt: end?.at,
      usage: end?.usage,
      cost: end?.cost,
      cut: end?.finish === "cut",
    },
    ...calls.map((call): TimelineEntry => {
      const { id, tool } = call.request;
      return { kind: "call", id, tool, outcome: outcomeOf(call), startedAt: call.startedAt, endedAt: call.end?.at };
    }),
  ]);
  return { id: run.id, receipt: toReceipt(run), cancelledAt: run.end?.cancelledAt, timeline };
}
