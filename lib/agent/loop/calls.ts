// A step's calls, each started when the log says that it may.
import type { EventBody } from "../../log/events.ts";
import type { Call, Run } from "../../log/run.ts";
import { holdsCallOpen, isBlocked, nextCalls, openCalls } from "../../log/schedule.ts";
import type { Tool } from "../../tools/tool.ts";
import { atMost } from "../../util/at-most.ts";
import { holdBack } from "./approval.ts";
import { type SubAgents, startSubAgent } from "./delegate.ts";
import { executeCall } from "./execute-call.ts";
import { askExtensions, type Job } from "./job.ts";

/** How long a cancelled tool has to clean up before it is left behind. */
const GRACE_MS = 500;
/** A reply that took this long may have waited for a frozen process, whose run another has ended meanwhile. */
const STALE_MS = 250;

/** Makes the run's status say whether it is blocked. Blocking again lets go of a run whose held call has ended. */
function trackBlocked(run: Run): EventBody[] {
  if (!isBlocked(run)) return run.status === "blocked" ? [{ type: "run.resumed" }] : [];
  return run.status === "running" || !holdsCallOpen(run) ? [{ type: "run.blocked" }] : [];
}

async function startCall(job: Job, call: Call, tools: Tool[], inFlight: Promise<void>[]): Promise<void> {
  const { attempt } = job;
  const { id, tool: name } = call.request;
  const tool = tools.find((candidate) => candidate.name === name);
  const refuse = (why: string): Promise<void> =>
    attempt.decide(() => [
      { type: "call.ended", id, outcome: "error", output: `The call did not run, because ${why}.` },
    ]);
  if (!tool || "question" in tool) return refuse(`the tool ${name} is no longer available`);
  if (tool.revision !== call.request.revision) return refuse(`the tool ${name} was replaced while the call waited`);
  const objection = await askExtensions<string | undefined>(
    job,
    undefined,
    (extension, turn, soFar) => soFar ?? extension.refuseCall?.(turn, tool),
  );
  if (objection) return refuse(objection);
  // What let it pass when the model wrote it, such as a grant, may have been taken back while it waited its turn.
  const heldBack = call.isApprovedItself ? [] : await holdBack(job, id, tool, call.request.input);
  if (heldBack.length > 0) return attempt.decide(() => heldBack);
  if ("task" in tool) return startSubAgent(job, tool, call);
  const asked = performance.now();
  // Stored first, so that no crash can lead to its running twice.
  await attempt.decide(() => [{ type: "call.started", id }]);
  if (performance.now() - asked > STALE_MS) await attempt.refresh();
  // Guard 2: no call starts after a cancellation, not even one that came during that commit.
  if (attempt.signal.aborted) return attempt.decide(() => [{ type: "call.ended", id, outcome: "not-started" }]);
  inFlight.push(executeCall(job, tool, call));
}

/** Resolves when all of the latest step's calls have ended, or the run is blocked and needs no process. */
export async function runCalls(job: Job, tools: Tool[], subAgents: SubAgents): Promise<void> {
  const { attempt } = job;
  const inFlight: Promise<void>[] = [];
  try {
    while (attempt.ownsRun) {
      attempt.signal.throwIfAborted();
      inFlight.push(...subAgents.takeUp(openCalls(attempt.run)));
      const [next] = nextCalls(attempt.run);
      if (trackBlocked(attempt.run).length > 0) {
        await attempt.decide((run) => {
          attempt.signal.throwIfAborted();
          return trackBlocked(run);
        });
      } else if (next) await startCall(job, next, tools, inFlight);
      else if (openCalls(attempt.run).length === 0) return;
      else await attempt.changed();
    }
  } catch (error) {
    await atMost(GRACE_MS, Promise.all(inFlight));
    throw error;
  }
}
