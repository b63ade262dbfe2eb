// The one pool for heavy work. Whatever can keep a core busy goes through here, so that streams and Stop never wait.
import { availableParallelism } from "node:os";
import type { Transferable } from "node:worker_threads";
import type { Piscina } from "piscina";
import { workerFile } from "../settings/package-root.ts";
import { withDeadline } from "../util/deadline.ts";
import { type Claim, takingTurns } from "./turns.ts";

export type HeavyJob = Claim & {
  /** It counts from when the job's turn has come. */
  seconds: number;
};

const SIZE = Math.min(8, Math.max(4, availableParallelism()));
const HEAP_MEGABYTES = 512;

/** A job that passed its time or its memory. No other job is affected. */
export class OverLimit extends Error {}

const takeTurn = takingTurns(SIZE);

/** For work that is off the main thread by itself, such as a native library's. It must end when its signal aborts. */
export function runInTurn<T>(job: HeavyJob, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const message = `The work was ended after ${job.seconds} s.`;
  return takeTurn(job, () =>
    withDeadline(job.signal, { ms: job.seconds * 1000, message }, work).catch((error: unknown) => {
      throw error instanceof Error && error.message === message ? new OverLimit(message) : error;
    }),
  );
}

let threads: Promise<Piscina> | undefined;

/** Piscina's own queue is not used: it lets jobs that have a signal pass it. */
async function openThreads(): Promise<Piscina> {
  const { Piscina } = await import("piscina");
  const pool = new Piscina({
    minThreads: 0,
    maxThreads: SIZE,
    idleTimeout: 3000,
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MEGABYTES, stackSizeMb: 32 },
    // Only Linux gives each thread a priority of its own. On macOS the whole server would be slowed.
    niceIncrement: process.platform === "linux" ? 5 : 0,
    // An idle thread that waits in `Atomics.wait` collects no garbage.
    atomics: "disabled",
    recordTiming: false,
    env: {},
    // A thread inherits flags such as `--input-type`, which would stop it from starting.
    execArgv: [],
  });
  // A thread that fails between jobs is replaced, and concerns no job.
  return pool.on("error", () => {});
}

/**
 * Calls the default export of `<name>.worker.ts` with a copy of `input`, in a thread. The thread is ended if the signal
 * aborts or a limit is passed, and otherwise serves later jobs, so a worker keeps nothing of a job in its module.
 */
export function runInWorker<Result>(
  name: string,
  input: unknown,
  job: HeavyJob,
  transferList: Transferable[] = [],
): Promise<Result> {
  return runInTurn(job, async (signal) => {
    threads ??= openThreads();
    try {
      return await (await threads).run(input, { filename: workerFile(name), signal, transferList });
    } catch (error) {
      const isFull = (error as NodeJS.ErrnoException | undefined)?.code === "ERR_WORKER_OUT_OF_MEMORY";
      throw isFull ? new OverLimit(`The work needed more than ${HEAP_MEGABYTES} MB of memory.`) : error;
    }
  });
}
