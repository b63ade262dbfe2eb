// One person's tokens for one server: read on first use, and refreshed by one replica at a time.
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../../protocol/errors.ts";
import type { Authorization, AuthorizationHead } from "../../../protocol/mcp-authorizations.ts";
import { atMost } from "../../../util/at-most.ts";
import { unlessAborted } from "../../../util/unless-aborted.ts";
import { type Access, AccessError, Challenged, NeedsConnecting } from "../access.ts";
import type { Credentials } from "./issuer.ts";
import type { OAuthTarget } from "./target.ts";
import { unsealed, type Vault } from "./vault.ts";

export type PersonalAccess = Access & {
  /** Gives a refresh that is under way a moment to store its tokens. */
  close(): Promise<void>;
};

type Held = Pick<Authorization, "id" | "sealed"> & Credentials;

/** Twice what the issuer is given to answer. */
const CLAIM_MS = 30_000;
const CLAIM_POLL_MS = 100;
const CLOSING_MS = 2000;
/** The first may only take up what another replica stored, and that may be refused too. */
const MOST_RENEWALS = 2;

const isDue = ({ refreshToken, renewAt = Infinity }: Held): boolean => Boolean(refreshToken) && renewAt <= Date.now();

export function personalAccess(head: AuthorizationHead, target: OAuthTarget, vault: Vault): PersonalAccess {
  const { id, userId, server } = head;
  const store = vault.authorizations;
  const lifetime = new AbortController();
  let held: Held | undefined;
  let previous: Held | undefined;
  let renewal: Promise<Held> | undefined;

  async function lapse(read: Pick<Held, "id" | "sealed">): Promise<never> {
    await store.setStanding(read, "lapsed");
    throw new NeedsConnecting(server, "lapsed");
  }

  async function read(): Promise<Held> {
    const row = await store.find(userId, server);
    if (row?.id !== id) throw new NeedsConnecting(server, "not-connected");
    if (row.standing === "lapsed") throw new NeedsConnecting(server, "lapsed");
    const credentials = await unsealed<Credentials>(vault, row.sealed);
    return credentials ? { ...credentials, id, sealed: row.sealed } : lapse(row);
  }

  async function refresh(stored: Held, refreshToken: string): Promise<Held> {
    const { refreshTokens } = await import("./issuer.ts");
    const fresh = await refreshTokens(target, stored.registration, refreshToken).catch(async (error) => {
      await store.endRefresh(stored);
      throw new AccessError(
        `Your sign-in could not be renewed just now, so the call was not made. ${messageOf(error)}`,
      );
    });
    if (!fresh) return lapse(stored);
    const sealed = await vault.seal(JSON.stringify(fresh));
    await store.endRefresh(stored, sealed);
    return { ...fresh, id, sealed };
  }

  /** A refresh token may be good only once, and an issuer that sees one twice may withdraw the whole grant. */
  async function otherThan(stale: Held | undefined): Promise<Held> {
    for (;;) {
      const stored = await read();
      if (stored.sealed !== stale?.sealed && !isDue(stored)) return stored;
      if (!stored.refreshToken) return lapse(stored);
      if (await store.claimRefresh(stored, CLAIM_MS)) return refresh(stored, stored.refreshToken);
      await sleep(CLAIM_POLL_MS, undefined, { signal: lifetime.signal });
    }
  }

  async function renew(stale: Held | undefined, signal: AbortSignal): Promise<Held> {
    if (held && held !== stale) return held;
    renewal ??= otherThan(stale)
      .then((next) => {
        [previous, held] = [held, next];
        return next;
      })
      .finally(() => {
        renewal = undefined;
      });
    return unlessAborted(renewal, signal);
  }

  async function lackScope(used: Held, { challenge: { scope } }: Challenged): Promise<never> {
    if (target.oauth.scope) {
      const wanted = scope ? `the scope "${scope}"` : "more scope";
      throw new AccessError(`The MCP server wants ${wanted} for this. An administrator can add that to its "scopes".`);
    }
    await store.setStanding(used, "limited", scope);
    throw new NeedsConnecting(server, "limited");
  }

  return {
    token: () => held?.accessToken,
    secrets: () =>
      [held, previous].flatMap((tokens) => (tokens ? [tokens.accessToken, tokens.refreshToken ?? ""] : [])),
    async attempt(work, signal) {
      let used = held && !isDue(held) ? held : await renew(held, signal);
      for (let renewals = 0; ; renewals++) {
        signal.throwIfAborted();
        try {
          return await work();
        } catch (error) {
          if (!(error instanceof Challenged)) throw error;
          if (error.wants === "scope") return unlessAborted(lackScope(held ?? used, error), signal);
          if (renewals === MOST_RENEWALS) return unlessAborted(lapse(used), signal);
          used = await renew(used, signal);
        }
      }
    },
    async close() {
      lifetime.abort();
      await atMost(CLOSING_MS, Promise.allSettled([renewal]));
    },
  };
}
