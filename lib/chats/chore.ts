export type Chore = { stop(): Promise<void> };

/** Repeats `work` with a pause between rounds. It keeps no process alive, and `stop` waits for the round in hand. */
export function startChore(pauseMs: number, work: () => Promise<void>, onError: (error: unknown) => void): Chore {
  let round = Promise.resolve();
  let stopped = false;
  const timer = setTimeout(() => {
    round = work()
      .catch(onError)
      .then(() => void (stopped || timer.refresh()));
  }, pauseMs).unref();
  return {
    async stop() {
      stopped = true;
      clearTimeout(timer);
      await round;
    },
  };
}
