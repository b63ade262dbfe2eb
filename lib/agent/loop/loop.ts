// The agent's own loop. Once aborted, the AI SDK's still starts the calls that it has queued, and can end by
// presenting the step before as a finished answer.
import { settle } from "../../log/decisions.ts";
import { completion, openCalls } from "../../log/schedule.ts";
import { runCalls } from "./calls.ts";
import { SubAgents } from "./delegate.ts";
import { chatModel, type Job } from "./job.ts";
import { isAtMaxCost } from "./metering.ts";
import { baseSystemText, prepareOffer } from "./offer.ts";
import { takeStep } from "./step.ts";
import { writeTitle } from "./titles.ts";

/** Works until the run is complete or blocked. It throws when it is cancelled or fails, and `supervise` settles it. */
export async function runLoop(job: Job): Promise<void> {
  const { attempt } = job;
  const { maxSteps } = job.runtime.settings;
  const [model, system] = await Promise.all([chatModel(job, attempt.signal), baseSystemText(job)]);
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
