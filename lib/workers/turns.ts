// Decides whose heavy job runs next. It knows nothing of threads, so a job may also be native code or a process.

/** In order of urgency: a file that a person has just chosen, a tool's call, and work that nobody waits for. */
const PRIORITIES = ["upload", "tool", "background"] as const;

export type Claim = { userId: string; priority: (typeof PRIORITIES)[number]; signal: AbortSignal };

type Waiter = Claim & { start(): void };

export type TakeTurn = <T>(claim: Claim, work: () => Promise<T>) => Promise<T>;

/** At most `size` jobs run at once; it must be 3 or more. The signal ends a wait. Once begun, `work` must heed it. */
export function takingTurns(size: number): TakeTurn {
  const running = new Set<Waiter>();
  /** By person. Whoever was served last is at the end. */
  const queues = new Map<string, Waiter[]>();

  /** A running job is never paused for another, so some places are kept free: for uploads, and for other people. */
  function hasRoom({ userId, priority }: Claim): boolean {
    const theirs = [...running].filter((job) => job.userId === userId);
    if (running.size >= size || theirs.length >= size - 1) return false;
    if (priority === "upload") return true;
    if (priority === "background") return running.size === 0;
    const slow = (jobs: Iterable<Claim>): number => [...jobs].filter((job) => job.priority !== "upload").length;
    return slow(running) < size - 1 && slow(theirs) < size - 2;
  }

  function leaveQueue(waiter: Waiter): void {
    const rest = queues.get(waiter.userId)?.filter((other) => other !== waiter) ?? [];
    queues.delete(waiter.userId);
    if (rest.length > 0) queues.set(waiter.userId, rest);
  }

  function startNext(): void {
    for (const priority of PRIORITIES) {
      for (const queue of queues.values()) {
        const next = queue.find((waiter) => waiter.priority === priority);
        if (!next || !hasRoom(next)) continue;
        leaveQueue(next);
        running.add(next);
        next.start();
        startNext();
        return;
      }
    }
  }

  return async (claim, work) => {
    const { userId, signal } = claim;
    signal.throwIfAborted();
    const admitted = await new Promise<Waiter>((resolve, reject) => {
      const giveUp = (): void => {
        leaveQueue(waiter);
        reject(signal.reason);
      };
      const waiter: Waiter = {
        ...claim,
        start() {
          signal.removeEventListener("abort", giveUp);
          resolve(waiter);
        },
      };
      signal.addEventListener("abort", giveUp, { once: true });
      queues.set(userId, [...(queues.get(userId) ?? []), waiter]);
      startNext();
    });
    try {
      return await work();
    } finally {
      running.delete(admitted);
      startNext();
    }
  };
}
