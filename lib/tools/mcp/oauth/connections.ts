// How a person connects a server: they are sent to its issuer, and come back with a code, perhaps to another replica.
import { hash, randomBytes, randomUUID } from "node:crypto";
import { messageOf, Refusal } from "../../../protocol/errors.ts";
import type { McpConnections } from "../../../protocol/mcp.ts";
import { withDeadline } from "../../../util/deadline.ts";
import { excerpt } from "../../../util/text.ts";
import { type Access, type Challenge, Challenged } from "../access.ts";
import type { ServerConfig } from "../config-entry.ts";
import type { ConfiguredServer } from "../configured-server.ts";
import { connect } from "../connection.ts";
import { openQuestionDesk } from "../questions.ts";
import { withoutSecrets } from "../secrets.ts";
import { TIMING } from "../start-up.ts";
import type { Begun, Credentials } from "./issuer.ts";
import { type OAuthTarget, oauthTargetOf } from "./target.ts";
import { unsealed, type Vault } from "./vault.ts";

type Pending = Begun & { returnTo: string };

const MINUTES_TO_COME_BACK = 15;
const KNOCK = { ms: 15_000, message: "It did not answer within 15 s." };
const NO_TOKEN: Access = { token: () => undefined, secrets: () => [], attempt: (work) => work() };

/** Only a refusal names the scope that a server wants, and the place of its metadata if that is unusual. */
async function knock(config: ServerConfig, signal: AbortSignal): Promise<Challenge | undefined> {
  const options = { access: NO_TOKEN, desk: openQuestionDesk(new Map(), TIMING), onClose() {} };
  try {
    const connection = await withDeadline(signal, KNOCK, (limited) => connect(config, { ...options, signal: limited }));
    await connection.close();
  } catch (error) {
    // Whatever else is wrong, the search for its issuer runs into it too, or it does not matter.
    if (error instanceof Challenged) return error.challenge;
  }
}

/** A member reads it, and keys travel in paths too. */
function failure({ name, secrets }: ServerConfig, { url }: OAuthTarget, error: unknown): Refusal {
  const cause = withoutSecrets(messageOf(error), { secrets: [...secrets, new URL(url).pathname] });
  return new Refusal("conflict", `"${name}" could not be connected. ${cause}`);
}

function denialOf({ error, error_description: words }: { error?: string; error_description?: string }): Refusal {
  if (error === "access_denied") return new Refusal("forbidden", "Access was denied at the sign-in service.");
  const said = error ? `answered "${error}". ${words ?? ""}` : "sent you back without a code.";
  return new Refusal("malformed", `The sign-in service ${excerpt(said, 500).trim()}`);
}

/** `currentServers` reads the configuration and the authorizations anew, and gives the servers that are switched on. */
export function openConnections(vault: Vault, currentServers: () => Promise<ConfiguredServer[]>): McpConnections {
  const store = vault.authorizations;

  async function connectable(name: string): Promise<{ server: ConfiguredServer; target: OAuthTarget }> {
    const server = (await currentServers()).find(({ config }) => config.name === name);
    const target = server && oauthTargetOf(server.config);
    if (!target) throw new Refusal("not-found", `There is no MCP server named "${name}" that you can connect.`);
    return { server, target };
  }

  /** What was granted so far, and what the server has missed since. */
  async function scopesToWiden(userId: string, name: string): Promise<(string | undefined)[]> {
    const earlier = await store.find(userId, name);
    if (!earlier?.missingScope) return [];
    return [(await unsealed<Credentials>(vault, earlier.sealed))?.registration.scope, earlier.missingScope];
  }

  async function spendRequest(userId: string, name: string, state = ""): Promise<[Pending, fingerprint: string]> {
    const stateHash = hash("sha256", state);
    const request = await store.findRequest(stateHash);
    if (request && request.userId !== userId) {
      throw new Refusal("forbidden", "This sign-in was begun by someone else, and only they can finish it.");
    }
    const isOpen = request?.server === name && (await store.spendRequest(stateHash));
    const pending = isOpen && (await unsealed<Pending>(vault, request.sealed));
    if (!pending) throw new Refusal("malformed", "This link has been used already, or its sign-in was not begun here.");
    if (request.expiresAt < new Date()) {
      throw new Refusal(
        "malformed",
        `This sign-in has expired: it was begun over ${MINUTES_TO_COME_BACK} minutes ago.`,
      );
    }
    return [pending, request.fingerprint];
  }

  return {
    async list(userId, signal) {
      const servers = (await currentServers()).filter(({ config }) => oauthTargetOf(config));
      const unasked = servers.filter((server) => !server.connectionOf(userId));
      await Promise.all(unasked.map(({ shared }) => shared.prepare()?.joinBriefly(signal)));
      return servers.flatMap(({ config: { name }, connectionOf }) => {
        const state = connectionOf(userId);
        return state ? { name, state } : [];
      });
    },

    async begin({ userId, name, redirectUri, returnTo }, signal) {
      const { server, target } = await connectable(name);
      const { config } = server;
      const { beginAuthorization } = await import("./issuer.ts");
      const state = randomBytes(32).toString("base64url");
      const challenge = (await knock(config, signal)) ?? server.challenge() ?? {};
      const request = { challenge, moreScopes: await scopesToWiden(userId, name), redirectUri, state };
      const { url, begun } = await beginAuthorization(target, request, signal).catch((error) => {
        throw failure(config, target, error);
      });
      await store.addRequest({
        stateHash: hash("sha256", state),
        userId,
        server: name,
        fingerprint: config.fingerprint,
        sealed: await vault.seal(JSON.stringify({ ...begun, returnTo } satisfies Pending)),
        expiresAt: new Date(Date.now() + MINUTES_TO_COME_BACK * 60_000),
      });
      return url.href;
    },

    async finish({ userId, name, reply }, signal) {
      const { server, target } = await connectable(name);
      const { config } = server;
      const [pending, fingerprint] = await spendRequest(userId, name, reply.state);
      if (fingerprint !== config.fingerprint) throw new Refusal("conflict", "The server's address changed meanwhile.");
      const { code, iss } = reply;
      if (reply.error || !code) throw denialOf(reply);
      const { redeemCode } = await import("./issuer.ts");
      const credentials = await redeemCode(target, pending, { code, iss }, signal).catch((error) => {
        throw failure(config, target, error);
      });
      const sealed = await vault.seal(JSON.stringify(credentials));
      const standing = "connected";
      await store.save({ id: randomUUID(), userId, server: name, fingerprint, sealed, standing, missingScope: null });
      // Its tools are listed now, so that the next turn need not wait for that.
      for (const current of await currentServers()) if (current === server) current.viewOf(userId).prepare();
      return pending.returnTo;
    },

    async disconnect(userId, name) {
      // Tokens can be given up also while their server is switched off.
      if (!(await store.find(userId, name))) await connectable(name);
      await store.remove(name, userId);
      await currentServers();
    },
  };
}
