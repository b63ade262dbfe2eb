export type Chore = { stop(): Promise<void> };

/**
 * Repeats `work` with a pause between rounds. If it says that more is waiting, the pause is only as long as the round
 * took, which leaves half of the time to others. It keeps no process alive, and `stop` waits for the round in hand.
 */
export function startChore(pauseMs: number, work: () => Promise<unknown>, onError: (error: unknown) => void): Chore {
  let round = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;
  let stopped = false;

  function schedule(delayMs: number): void {
    if (stopped) return;
    timer = setTimeout(() => {
      const began = performance.now();
      round = work()
        .catch(onError)
        .then((more) => schedule(more === true ? performance.now() - began : pauseMs));
    }, delayMs).unref();
  }

  schedule(pauseMs);
  return {
    async stop() {
      stopped = true;
      clearTimeout(timer);
      await round;
    },
  };
}
