// The agent's own loop. Once aborted, the AI SDK's still starts the calls that it has queued, and can end by
// presenting the step before as a finished answer.
import { setImmediate as nextTurn } from "node:timers/promises";
import { settle } from "../../log/decisions.ts";
import { completion, openCalls } from "../../log/schedule.ts";
import type { Model } from "../../models/model.ts";
import type { Offer } from "../extension.ts";
import { runCalls } from "./calls.ts";
import { SubAgents } from "./delegate.ts";
import { chatModel, type Job } from "./job.ts";
import { isAtMaxCost } from "./metering.ts";
import { baseSystemText, prepareOffer } from "./offer.ts";
import { takeStep } from "./step.ts";
import { type PreparedStep, prepareStep } from "./step-request.ts";
import { writeTitle } from "./titles.ts";

type Setup = { model: Model; system: string[]; first?: { offer: Offer; step: PreparedStep } };

async function setUp(job: Job): Promise<Setup> {
  const [model, system] = await Promise.all([chatModel(job, job.attempt.signal), baseSystemText(job)]);
  return { model, system };
}

/** Gets a new run's first step ready while the run is being stored. It writes nothing, and asks no model. */
export function setUpAhead(job: Job): Promise<Setup> | undefined {
  // A program's function must not hear of a message that is then refused, perhaps for being in another's chat.
  if (typeof job.runtime.system === "function") return undefined;
  // The statement that stores the run leaves first.
  const setup = nextTurn().then(async () => {
    const { model, system } = await setUp(job);
    const offer = await prepareOffer(job, model, system);
    return { model, system, first: { offer, step: await prepareStep(job, model, offer) } };
  });
  // If the run is refused, nobody waits for this.
  setup.catch(() => {});
  return setup;
}

/** Works until the run is complete or blocked. It throws when it is cancelled or fails, and `supervise` settles it. */
export async function runLoop(job: Job, setup = setUp(job)): Promise<void> {
  const { attempt } = job;
  const { maxSteps } = job.runtime.settings;
  const { model, system, first } = await setup;
  if (first) await takeStep(job, model, first.offer, first.step);
  const subAgents = new SubAgents(job, runLoop);
  while (attempt.ownsRun) {
    if (openCalls(attempt.run).length > 0)
      await runCalls(job, (await prepareOffer(job, model, system)).tools, subAgents);
    else if (!completion(attempt.run, maxSteps, isAtMaxCost(job)))
      await takeStep(job, model, await prepareOffer(job, model, system));
    else {
      await attempt.decide((run) => {
        // Guard 4: a cancellation that came with the last step's end is no success.
        attempt.signal.throwIfAborted();
        // A steer that has just arrived gets one more step.
        const ending = completion(run, maxSteps, isAtMaxCost(job));
        return ending ? settle(run, ending) : [];
      });
    }
  }
  // Only now, because a local server may have a single slot, and the answer comes first.
  if (attempt.run.status === "completed" && !job.chat.titled && !job.parent) writeTitle(job);
}
