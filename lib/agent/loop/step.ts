// One request to the model, with room made for it if the context is full.
import { writeDrafts } from "../../log/decisions.ts";
import { closeDraftedCalls } from "../../log/drafted-calls.ts";
import type { EventBody, Extras, PartKind } from "../../log/events.ts";
import { draftText, type Run } from "../../log/run.ts";
import type { Model, StepListener, StepResult } from "../../models/model.ts";
import type { Charge } from "../../protocol/receipt.ts";
import type { Tool } from "../../tools/tool.ts";
import type { Offer } from "../extension.ts";
import { traced } from "../tracing.ts";
import { CallDrafts } from "./call-drafts.ts";
import { requestCalls } from "./call-requests.ts";
import { type Job, showActivity } from "./job.ts";
import { beginRequest, maxCostOf } from "./metering.ts";
import { type PreparedStep, prepareStep } from "./step-request.ts";
import { compactWithin, isOverflow, KEEP_SHARE } from "./summaries.ts";

const NEARLY_FULL = 0.85;
/** If what the first summary leaves still overflows, the second leaves nothing. */
const KEEP_SHARES = [KEEP_SHARE, 0];
const NO_PRICE = "This model has no price, so the cost limit cannot stop it.";

/** Our estimate, raised by as much as it fell short of the provider's count last time, unless a summary came since. */
function expectedTokens({ attempt, earlier }: Job, estimate: number): number {
  const run = attempt.run.steps.length > 0 ? attempt.run : earlier.at(-1);
  const latest = run?.events.findLast(({ type }) => type === "step.ended" || type === "history.compacted");
  if (latest?.type !== "step.ended" || (run !== attempt.run && attempt.run.compaction)) return estimate;
  return estimate + Math.max(0, latest.usage.inputTokens - (run?.steps.at(-1)?.start.promptTokens ?? 0));
}

export async function takeStep(job: Job, model: Model, offer: Offer, prepared?: PreparedStep): Promise<void> {
  const { attempt } = job;
  let step = prepared ?? (await prepareStep(job, model, offer));
  const window = model.contextTokens;
  if (window && expectedTokens(job, step.tokens) > window * NEARLY_FULL) {
    // It may fit as it is, so a summary that fails does not fail the run.
    if (await compactWithin(job, KEEP_SHARE).catch(() => false)) step = await prepareStep(job, model, offer);
  }
  for (let tries = 0; ; tries++) {
    try {
      return await request(job, model, offer.tools, step);
    } catch (error) {
      const keepShare = KEEP_SHARES[tries];
      // A step that is still open had begun to answer, and is not repeated.
      if (!isOverflow(error) || !attempt.run.steps.at(-1)?.end || keepShare === undefined) throw error;
      if (!(await compactWithin(job, keepShare))) throw error;
      step = await prepareStep(job, model, offer);
    }
  }
}

type PartWriter = StepListener & { hasOutput: boolean; calls: CallDrafts };

/** Turns the model's stream into drafts, and each finished draft into a part. */
function partWriter(job: Job, tools: Tool[]): PartWriter {
  const { attempt } = job;
  const prefix = `p${attempt.run.steps.length}-`;
  let count = 0;
  let open: { id: string; kind: PartKind } | undefined;

  function close(extras?: Extras): void {
    if (!open) return;
    const { id, kind } = open;
    open = undefined;
    const written = (run: Run): EventBody[] => {
      const draft = run.drafts.get(id);
      return [{ type: "part.written", id, kind, text: draft ? draftText(draft) : "", extras }];
    };
    attempt.decide(written).catch(() => attempt.lose());
  }

  function partOf(kind: PartKind): string {
    if (open?.kind !== kind) {
      close();
      open = { id: prefix + count++, kind };
      listener.hasOutput = true;
    }
    return open.id;
  }

  const listener: PartWriter = {
    hasOutput: false,
    calls: new CallDrafts(attempt, tools, () => {
      close();
      showActivity(job, undefined);
    }),
    delta(kind, text) {
      showActivity(job, undefined);
      attempt.write(partOf(kind), kind, text);
    },
    markAsReasoning() {
      if (open) open.kind = "reasoning";
    },
    partEnd(kind, extras) {
      partOf(kind);
      close(extras);
    },
    callStart(tool) {
      listener.hasOutput = true;
      showActivity(job, { kind: "writing-call", tool });
    },
    callInput(key, tool, piece) {
      listener.hasOutput = true;
      listener.calls.add(key, tool, piece);
    },
    retry: (waitMs, message) => showActivity(job, { kind: "retrying", until: Date.now() + waitMs, message }),
  };
  return listener;
}

function stepEnded(job: Job, { finish, withheld, withheldTools, warnings }: StepResult, charge: Charge): EventBody {
  const isLimitInVain = !charge.cost && maxCostOf(job) !== undefined;
  const all = isLimitInVain ? [...(warnings ?? []), NO_PRICE] : warnings;
  return { type: "step.ended", finish, ...charge, withheld, withheldTools, warnings: all };
}

function request(job: Job, model: Model, tools: Tool[], step: PreparedStep): Promise<void> {
  const { attempt } = job;
  const { signal } = attempt;
  return traced("step", { "gen_ai.request.model": model.name }, async (span) => {
    const metered = await beginRequest(job, "step", model, signal);
    signal.throwIfAborted();
    attempt.run.metered = metered.charge;
    const { price } = metered;
    const listener = partWriter(job, tools);
    const { name, origin, contextTokens: window } = model;
    const { steers, tokens: promptTokens, given } = step;
    // The request does not wait for this commit. Its deltas do, because an attempt's writes keep their order.
    attempt
      .decide(() => [{ type: "step.started", model: name, origin, steers, promptTokens, window, price, given }], {
        withFirstText: true,
      })
      .catch(() => attempt.lose());
    let result: StepResult;
    try {
      const { options, prompt } = step;
      result = await metered.send({ ...options, prompt, tools: step.tools, promptTokens, signal }, listener);
    } catch (error) {
      if (signal.aborted || listener.hasOutput) throw error;
      await attempt.decide(() => [{ type: "step.ended", finish: "cut", ...metered.charge() }]);
      throw error;
    } finally {
      showActivity(job, undefined);
    }
    span.setAttributes({
      "gen_ai.usage.input_tokens": result.usage?.inputTokens,
      "gen_ai.usage.output_tokens": result.usage?.outputTokens,
    });
    const calls = await requestCalls(job, tools, result, listener.calls);
    const requested = calls.flatMap((event) => (event.type === "call.requested" ? event.id : []));
    const ended = stepEnded(job, step.withWarnings(result), metered.charge());
    await attempt.decide((run) => [...writeDrafts(run), ended, ...calls, ...closeDraftedCalls(run, requested)]);
  });
}
