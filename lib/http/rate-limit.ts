import { Refusal } from "../protocol/errors.ts";

/**
 * The function that it returns counts one request of a user, and refuses it if it is one too many.
 * Each replica counts for itself: a shared count would cost every request a write.
 */
export function requestCounter(perMinute: number | undefined): (userId: string) => Promise<void> {
  if (perMinute === undefined) return async () => {};
  const loading = import("rate-limiter-flexible").then(
    ({ RateLimiterMemory }) => new RateLimiterMemory({ points: perMinute, duration: 60 }),
  );
  return async (userId) => {
    await (await loading).consume(userId).catch(({ msBeforeNext }: { msBeforeNext: number }) => {
      const retryAfterSeconds = Math.ceil(msBeforeNext / 1000);
      const message = `That is more than ${perMinute} requests in a minute. Try again in ${retryAfterSeconds} s.`;
      throw Object.assign(new Refusal("rate-limited", message), { retryAfterSeconds });
    });
  };
}
