// The access of the connection that everyone shares. It has no token, and finds out whether the server wants one.
import { type Access, type Challenge, Challenged, NeedsConnecting } from "../access.ts";
import type { OAuthTarget } from "./target.ts";

export type AnonymousAccess = Access & {
  /** What the server last asked for, if it has asked for OAuth. */
  challenge(): Challenge | undefined;
};

export function anonymousAccess(server: string, target: OAuthTarget): AnonymousAccess {
  let challenge: Challenge | undefined;

  async function wantsOAuth({ challenge }: Challenged, signal: AbortSignal): Promise<boolean> {
    if (challenge.resourceMetadataUrl) return true;
    const { describesOAuth } = await import("./issuer.ts");
    return describesOAuth(target, signal).catch(() => false);
  }

  return {
    token: () => undefined,
    secrets: () => [],
    challenge: () => challenge,
    async attempt(work, signal) {
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof Challenged && (await wantsOAuth(error, signal)))) throw error;
        challenge = error.challenge;
        throw new NeedsConnecting(server, "not-connected");
      }
    },
  };
}
