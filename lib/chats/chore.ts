export type Chore = {
  /** There is work: the next round comes without the long pause. */
  wake(): void;
  stop(): Promise<void>;
};

/**
 * Repeats `work` with a pause between rounds. If it says that more is waiting, the pause is only as long as the round
 * took, or `leastPauseMs`, which leaves half of the time to others. It keeps no process alive, and `stop` waits for the
 * round in hand.
 */
export function startChore(
  pauseMs: number,
  work: () => Promise<unknown>,
  onError: (error: unknown) => void,
  leastPauseMs = 0,
): Chore {
  let round = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;
  let stopped = false;
  let isResting = true;
  let wasWoken = false;

  function schedule(delayMs: number): void {
    if (stopped) return;
    timer = setTimeout(() => {
      const began = performance.now();
      isResting = wasWoken = false;
      round = work()
        .catch(onError)
        .then((more) => {
          isResting = more !== true && !wasWoken;
          schedule(isResting ? pauseMs : Math.max(leastPauseMs, performance.now() - began));
        });
    }, delayMs).unref();
  }

  schedule(pauseMs);
  return {
    wake() {
      wasWoken = true;
      if (!isResting) return;
      isResting = false;
      clearTimeout(timer);
      schedule(0);
    },
    async stop() {
      stopped = true;
      clearTimeout(timer);
      await round;
    },
  };
}
