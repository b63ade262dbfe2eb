import { withDeadline } from "../../util/deadline.ts";
import { unlessAborted } from "../../util/unless-aborted.ts";

export type Timing = {
  /** How long runs wait for a server before they go on without it. */
  waitMs: number;
  /** Long enough for `npx` to download a server. */
  deadlineMs: number;
  /** The pause after a failed start. It doubles with each further failure. */
  retryMs: number;
  /** How long a question waits for other chats' calls to end. */
  questionMs: number;
  /** How long a tool's first call has to show that it asks, before other chats' calls of it follow. */
  headStartMs: number;
  /** How often changes to the file, and those of other replicas, are looked for. */
  refreshMs: number;
  /** How long a person's own connection stays open without a call. */
  idleMs: number;
};

export const TIMING: Timing = {
  waitMs: 5000,
  deadlineMs: 180_000,
  retryMs: 30_000,
  questionMs: 10_000,
  headStartMs: 300,
  refreshMs: 5000,
  idleMs: 120_000,
};

/** One attempt to start a server, which all who need that server share. */
export type StartUp<T> = {
  result: Promise<T>;
  isAbandoned(): boolean;
  /** Runs no longer wait for it, and it goes on without them. */
  isInBackground(): boolean;
  /** Waits for its result. When the last waiter's signal is aborted, so is the start-up. */
  join(signal: AbortSignal): Promise<T>;
  /** The same, but only until it is in the background. Its failure is not the waiter's. */
  joinBriefly(signal: AbortSignal): Promise<void>;
  moveToBackground(): void;
  abandon(): void;
};

export function beginStartUp<T>(
  timing: Timing,
  start: (signal: AbortSignal, onLaunch: () => void) => Promise<T>,
): StartUp<T> {
  const controller = new AbortController();
  let waiters = 0;
  let inBackground = false;
  let timer: NodeJS.Timeout | undefined;
  let endBriefWait = (): void => {};
  const briefWait = new Promise<void>((resolve) => {
    endBriefWait = resolve;
  });

  const abandon = (): void => controller.abort(new Error("The MCP server was stopped while it started."));

  function moveToBackground(): void {
    inBackground = true;
    endBriefWait();
  }

  async function waitFor<Outcome>(outcome: Promise<Outcome>, signal: AbortSignal): Promise<Outcome> {
    let left = false;
    const leave = (): void => {
      if (left) return;
      left = true;
      if (--waiters === 0 && signal.aborted && !inBackground) abandon();
    };
    waiters++;
    signal.addEventListener("abort", leave);
    try {
      return await unlessAborted(outcome, signal);
    } finally {
      signal.removeEventListener("abort", leave);
      leave();
    }
  }

  const deadline = { ms: timing.deadlineMs, message: `It did not answer within ${timing.deadlineMs / 1000} s.` };
  const result = withDeadline(controller.signal, deadline, (signal) =>
    start(signal, () => {
      timer = setTimeout(moveToBackground, timing.waitMs);
    }),
  );
  const finish = (): void => {
    clearTimeout(timer);
    endBriefWait();
  };
  result.then(finish, finish);

  return {
    result,
    isAbandoned: () => controller.signal.aborted,
    isInBackground: () => inBackground,
    join: (signal) => waitFor(result, signal),
    joinBriefly: (signal) => waitFor(briefWait, signal),
    moveToBackground,
    abandon,
  };
}
