// A call that is a sub-agent: the same loop, on a share of the same attempt.
import type { EventBody } from "../../log/events.ts";
import { updatesIn } from "../../log/history.ts";
import type { Call, Run } from "../../log/run.ts";
import { allRuns, endOfDelegation, inChild } from "../../log/sub-agents.ts";
import type { DelegatingTool } from "../../tools/tool.ts";
import { ChildAttempt } from "../ownership/child-attempt.ts";
import { failureOf } from "../ownership/supervise.ts";
import { traced } from "../tracing.ts";
import { branchOf, type Job, topOf } from "./job.ts";

/** Starts the call and its sub-agent in one commit, or refuses one too many. */
export function startSubAgent(job: Job, tool: DelegatingTool, { request: { id, input } }: Call): Promise<void> {
  return job.attempt.decide((): EventBody[] => {
    job.attempt.signal.throwIfAborted();
    if (allRuns(topOf(job).attempt.run).length > tool.mostPerRun) {
      const output = `The call did not run: an answer may have ${tool.mostPerRun} sub-agents. Do the rest yourself.`;
      return [{ type: "call.ended", id, outcome: "error", output }];
    }
    const message = { id: `${id}-task`, parts: [{ type: "text" as const, text: tool.task(input) }] };
    const notes = updatesIn(branchOf(job));
    return [{ type: "call.started", id }, ...inChild(id, [{ type: "run.started", message, notes }])];
  });
}

/** The sub-agents of one run that this process is working on. */
export class SubAgents {
  readonly #job: Job;
  readonly #runLoop: (job: Job) => Promise<void>;
  readonly #working = new Set<Run>();

  constructor(job: Job, runLoop: (job: Job) => Promise<void>) {
    this.#job = job;
    this.#runLoop = runLoop;
  }

  /** Takes up each that has work to do: one that has just begun, or whose hook has been answered. */
  takeUp(calls: Call[]): Promise<void>[] {
    return calls.flatMap(({ child }) => {
      if (!child || child.status === "blocked" || this.#working.has(child)) return [];
      this.#working.add(child);
      const { attempt } = this.#job;
      return traced("run", { "saywhen.run.id": child.id }, () => this.#work(child))
        .catch(() => attempt.isEnding || attempt.lose())
        .then(() => {
          this.#working.delete(child);
          attempt.announce();
        });
    });
  }

  /** A cancelled one is left as it is, for `settle` to end with its parent. */
  async #work(child: Run): Promise<void> {
    const parent = this.#job;
    const attempt = new ChildAttempt(parent.attempt, child);
    try {
      await this.#runLoop({ ...parent, attempt, parent, earlier: [] });
    } catch (error) {
      if (attempt.signal.aborted) return;
      await attempt.fail(failureOf(parent, error));
    } finally {
      attempt.release();
    }
    if (child.end && !parent.attempt.isEnding) await parent.attempt.decide(() => [endOfDelegation(child.id, child)]);
  }
}
