// All that is said to an authorization server. It loads on first use, as the rest of the MCP client does.
import {
  auth,
  computeScopeUnion,
  discoverOAuthServerInfo,
  exchangeAuthorization,
  type FetchLike,
  IssuerMismatchError,
  type OAuthClientInformationMixed,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  OAuthError,
  type OAuthTokens,
  RegistrationRejectedError,
  refreshAuthorization,
} from "@modelcontextprotocol/client";
import { withDeadline } from "../../../util/deadline.ts";
import type { Challenge } from "../access.ts";
import { explainFailure } from "../failures.ts";
import { dispatcherFor, fetchThrough } from "../http-transport.ts";
import type { OAuthTarget } from "./target.ts";

/** Who Saywhen is at which authorization server, and what it asked for there. */
export type Registration = {
  issuerUrl: string;
  metadata: OAuthDiscoveryState["authorizationServerMetadata"];
  client: OAuthClientInformationMixed;
  resource?: string;
  scope?: string;
};

export type Begun = { registration: Registration; redirectUri: string; codeVerifier: string };

/** `renewAt` is shortly before the access token ends, if the issuer said when that is. */
export type Credentials = { registration: Registration; accessToken: string; refreshToken?: string; renewAt?: number };

const DEADLINE = { ms: 15_000, message: "The sign-in service did not answer within 15 s." };
const EARLY_MS = 30_000;
const PASSING_FAULTS = ["server_error", "temporarily_unavailable", "too_many_requests"];

function explain(error: unknown): string {
  if (!(error instanceof OAuthError)) return explainFailure(error);
  // Its message may then be a whole reply, with whatever that repeats of the request.
  if (error.code === "server_error") return "The sign-in service answered with an error of its own.";
  return `The sign-in service answered "${error.code}". ${error.message === error.code ? "" : error.message}`.trim();
}

/** The entry's `headers` are for the MCP server alone, so they are not sent here. */
async function talk<T>(
  { proxies }: OAuthTarget,
  signal: AbortSignal,
  work: (fetchFn: FetchLike) => Promise<T>,
): Promise<T> {
  const dispatchers: ReturnType<typeof dispatcherFor>[] = [];
  try {
    return await withDeadline(signal, DEADLINE, (limited) =>
      work(async (url, init) => {
        const dispatcher = dispatcherFor({ url: String(url), proxies });
        dispatchers.push(dispatcher);
        const response = await fetchThrough(dispatcher)(url, { ...init, signal: limited });
        // The client reads an OAuth error only from a global Response, and undici's is another class.
        return new Response(response.body, response);
      }),
    );
  } catch (error) {
    signal.throwIfAborted();
    throw new Error(explain(error), { cause: error });
  } finally {
    await Promise.allSettled(dispatchers.map((dispatcher) => dispatcher.destroy()));
  }
}

/** A registered client's secret is read from the entry each time, so that an administrator can renew it. */
function tokenRequest({ oauth }: OAuthTarget, { metadata, client, resource }: Registration) {
  const isRegistered = client.client_id === oauth.clientId;
  const clientInformation = isRegistered ? { ...client, client_secret: oauth.clientSecret } : client;
  return { metadata, clientInformation, resource };
}

function credentialsOf(registration: Registration, tokens: OAuthTokens): Credentials {
  const lifeMs = (tokens.expires_in ?? 0) * 1000;
  return {
    registration,
    accessToken: tokens.access_token,
    refreshToken: tokens.refresh_token,
    renewAt: lifeMs > 0 ? Date.now() + lifeMs - Math.min(EARLY_MS, lifeMs / 2) : undefined,
  };
}

const isOwn = ({ url }: OAuthTarget, issuer = ""): boolean => URL.parse(issuer)?.origin === new URL(url).origin;

/**
 * Under revision 2025-03-26 a server is its own issuer, and some name that with a path. Metadata has to name the very
 * address that it was found for, so this lets such a difference pass, but only within the server's own origin.
 */
async function discovering<T>(
  target: OAuthTarget,
  work: (skipIssuerMetadataValidation: boolean) => Promise<T>,
): Promise<T> {
  try {
    return await work(false);
  } catch (error) {
    if (error instanceof IssuerMismatchError && isOwn(target, error.expected) && isOwn(target, error.received))
      return work(true);
    throw error;
  }
}

/** Whether a server that answered 401 publishes how to sign in, rightly or not. Otherwise it wants a key. */
export async function describesOAuth(target: OAuthTarget, signal: AbortSignal): Promise<boolean> {
  const found = await talk(target, signal, (fetchFn) =>
    discoverOAuthServerInfo(target.url, { fetchFn, skipIssuerMetadataValidation: true }),
  );
  return Boolean(found.resourceMetadata ?? found.authorizationServerMetadata);
}

type Request = { challenge: Challenge; moreScopes: (string | undefined)[]; redirectUri: string; state: string };

/** Finds the issuer, and registers there unless the entry names a client. `url` is where the person goes next. */
export async function beginAuthorization(
  target: OAuthTarget,
  { challenge, moreScopes, redirectUri, state }: Request,
  signal: AbortSignal,
): Promise<{ url: URL; begun: Begun }> {
  const { clientId, clientMetadataUrl, scope } = target.oauth;
  let client: OAuthClientInformationMixed | undefined = clientId ? { client_id: clientId } : undefined;
  let discovered: OAuthDiscoveryState | undefined;
  let resource: string | undefined;
  let url: URL | undefined;
  let codeVerifier = "";
  let isLenient = false;
  const provider: OAuthClientProvider = {
    redirectUrl: redirectUri,
    clientMetadataUrl,
    clientMetadata: {
      client_name: "Saywhen",
      redirect_uris: [redirectUri],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
    },
    // Otherwise it writes to the console.
    sdkLogger: {},
    state: () => state,
    clientInformation: () => client,
    tokens: () => undefined,
    saveTokens() {},
    codeVerifier: () => codeVerifier,
    saveClientInformation(registered) {
      client = registered;
    },
    saveDiscoveryState(found) {
      const { authorizationServerUrl: asked, authorizationServerMetadata: { issuer = asked } = {} } = found;
      // The second look is unchecked, and may have got another answer than the first.
      if (isLenient && !(isOwn(target, asked) && isOwn(target, issuer)))
        throw new Error(`Its sign-in service at ${asked} calls itself ${issuer}.`);
      discovered = found;
    },
    saveResourceUrl(found) {
      resource = found;
    },
    saveCodeVerifier(made) {
      codeVerifier = made;
    },
    redirectToAuthorization(made) {
      url = made;
    },
  };
  await talk(target, signal, (fetchFn) =>
    discovering(target, (skipIssuerMetadataValidation) => {
      isLenient = skipIssuerMetadataValidation;
      return auth(provider, {
        skipIssuerMetadataValidation,
        serverUrl: target.url,
        resourceMetadataUrl: challenge.resourceMetadataUrl,
        scope: scope ?? computeScopeUnion(challenge.scope, ...moreScopes),
        fetchFn,
      });
    }),
  ).catch((error) => {
    const metadata = discovered?.authorizationServerMetadata;
    const cannotRegister = !client && metadata && !metadata.registration_endpoint;
    if (!cannotRegister && !(error.cause instanceof RegistrationRejectedError)) throw error;
    throw new Error(
      `Its sign-in service did not let Saywhen register. An administrator can register it there, with the redirect address ${redirectUri}, and add the "clientId" to the server's "oauth". (${error.message})`,
    );
  });
  if (!client || !discovered || !url || !/^https?:$/.test(url.protocol)) {
    throw new Error("The sign-in service names no web page to sign in at.");
  }
  const registration = {
    issuerUrl: discovered.authorizationServerUrl,
    metadata: discovered.authorizationServerMetadata,
    client,
    resource,
    scope: url.searchParams.get("scope") ?? undefined,
  };
  return { url, begun: { registration, redirectUri, codeVerifier } };
}

export async function redeemCode(
  target: OAuthTarget,
  { registration, redirectUri, codeVerifier }: Begun,
  { code, iss }: { code: string; iss?: string },
  signal: AbortSignal,
): Promise<Credentials> {
  const request = { ...tokenRequest(target, registration), authorizationCode: code, iss, redirectUri, codeVerifier };
  const tokens = await talk(target, signal, (fetchFn) =>
    exchangeAuthorization(registration.issuerUrl, { ...request, fetchFn }),
  );
  return credentialsOf(registration, tokens);
}

/**
 * `undefined` if the issuer refuses. It takes no signal: the issuer may already have replaced the refresh token, and
 * the new one is only in its reply.
 */
export function refreshTokens(
  target: OAuthTarget,
  registration: Registration,
  refreshToken: string,
): Promise<Credentials | undefined> {
  const request = { ...tokenRequest(target, registration), refreshToken };
  return talk(target, new AbortController().signal, async (fetchFn) => {
    try {
      return credentialsOf(registration, await refreshAuthorization(registration.issuerUrl, { ...request, fetchFn }));
    } catch (error) {
      if (error instanceof OAuthError && !PASSING_FAULTS.includes(error.code)) return undefined;
      throw error;
    }
  });
}
