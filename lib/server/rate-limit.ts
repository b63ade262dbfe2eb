import { Refusal } from "../protocol/errors.ts";
import type { Services } from "./services.ts";

/** Each replica counts for itself: a shared count would cost every request a write. */
export async function requestCounter(perMinute: number | undefined): Promise<Services["countRequest"]> {
  if (perMinute === undefined) return async () => {};
  const { RateLimiterMemory } = await import("rate-limiter-flexible");
  const limiter = new RateLimiterMemory({ points: perMinute, duration: 60 });
  return async (userId) => {
    await limiter.consume(userId).catch(({ msBeforeNext }: { msBeforeNext: number }) => {
      const retryAfterSeconds = Math.ceil(msBeforeNext / 1000);
      const message = `That is more than ${perMinute} requests in a minute. Try again in ${retryAfterSeconds} s.`;
      throw Object.assign(new Refusal("rate-limited", message), { retryAfterSeconds });
    });
  };
}
