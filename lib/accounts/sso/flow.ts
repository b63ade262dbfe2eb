// Single sign-on: to the issuer and back. Better Auth sees to `state`, PKCE, the ID token's checks and the session.
import { type GenericOAuthConfig, genericOAuth } from "better-auth/plugins/generic-oauth";
import { lt } from "drizzle-orm";
import { verifications } from "../../db/schema/accounts.ts";
import { publicOrigin } from "../../http/origin.ts";
import { Refusal } from "../../protocol/errors.ts";
import { returnPath } from "../../protocol/return-path.ts";
import { SIGN_IN_PROBLEMS, type SignInProblem } from "../../protocol/sign-in-problems.ts";
import type { SsoSettings } from "../../settings/settings.ts";
import { atMost } from "../../util/at-most.ts";
import { type BetterAuth, openBetterAuth } from "../better-auth.ts";
import type { Context } from "../context.ts";
import { BY_SSO } from "../user-rows.ts";
import { prepareAccount } from "./account.ts";
import { Claims, type Identity, identityOf, isComplete, usesGroups } from "./identity.ts";
import { askIssuer, type Discovery, discover, discoveryUrlOf, ISSUER_PATIENCE_MS } from "./issuer.ts";
import { TurnedAway } from "./turned-away.ts";

export type Sso = {
  /** Answers `{ url }`, the issuer's page, from which the browser comes back to `finish`, and then to `next`. */
  begin(request: Request, next: unknown): Promise<Response>;
  finish(request: Request, signedInAs: string | undefined): Promise<Response>;
};

type Tokens = { idToken?: string; accessToken?: string };

/** Better Auth's codes. Any other is the issuer's own. */
const PROBLEMS = new Map<string, SignInProblem>([
  ["state_mismatch", "state"],
  ["state_not_found", "state"],
  ["issuer_mismatch", "issuer"],
  ["access_denied", "denied"],
  ["invalid_code", "client"],
  ["unable_to_get_user_info", "token"],
]);

async function identityFrom({ idToken, accessToken }: Tokens, issuer: Discovery, sso: SsoSettings): Promise<Identity> {
  // Better Auth has checked the token's signature, issuer, audience and nonce, but goes on if there is no token.
  const payload = idToken?.split(".")[1];
  const token = payload && Claims.safeParse(JSON.parse(Buffer.from(payload, "base64url").toString())).data;
  if (!token) throw new TurnedAway("token", "The issuer sent no ID token with a subject.");
  if (isComplete(token, sso) || !issuer.userinfo_endpoint) return identityOf(token, undefined, sso);
  const { data } = Claims.safeParse(
    await askIssuer(issuer.userinfo_endpoint, { authorization: `Bearer ${accessToken}` }),
  );
  if (data?.sub !== token.sub) throw new TurnedAway("token", "The UserInfo endpoint did not describe the same person.");
  return identityOf(token, data, sso);
}

/** Better Auth's requests to the issuer take no signal, so only the wait for them can be ended. */
async function inTime(calling: Promise<Response>): Promise<Response> {
  const response = await atMost(2 * ISSUER_PATIENCE_MS, calling);
  if (!response) throw new TurnedAway("unreachable", "The issuer did not answer in time.");
  return response;
}

export function openSso(context: Context, sso: SsoSettings): Sso {
  const { settings, database, onError } = context;

  /** One for each request, so that the address is the request's own, and an issuer that was down is asked again. */
  function authAt(origin: string, issuer: Discovery, getUserInfo?: GenericOAuthConfig["getUserInfo"]): BetterAuth {
    const takesBasic = issuer.token_endpoint_auth_methods_supported.includes("client_secret_basic");
    const hasGroupsScope = usesGroups(sso) && issuer.scopes_supported.includes("groups");
    const provider: GenericOAuthConfig = {
      providerId: BY_SSO,
      discoveryUrl: discoveryUrlOf(sso.issuer),
      requireIdTokenVerification: true,
      clientId: sso.clientId,
      clientSecret: sso.clientSecret,
      authentication: sso.clientSecret && takesBasic ? "basic" : "post",
      scopes: ["openid", "email", "profile", ...(hasGroupsScope ? ["groups"] : [])],
      disableSignUp: true,
      accountSubject: ({ profile }) => String(profile.id),
      getUserInfo,
    };
    return openBetterAuth(context, { origin, plugins: [genericOAuth({ config: [provider] })] });
  }

  function problemOf(error: unknown): SignInProblem {
    if (!(error instanceof TurnedAway)) throw error;
    if (error.detail) onError("signing in with SSO", error);
    return error.problem;
  }

  async function begin(request: Request, next: unknown): Promise<Response> {
    const origin = publicOrigin(request, settings);
    const auth = authAt(origin, await discover(sso.issuer));
    await database.orm.delete(verifications).where(lt(verifications.expiresAt, new Date()));
    const path = returnPath(next);
    const body = JSON.stringify({
      provider: BY_SSO,
      callbackURL: origin + path,
      errorCallbackURL: `${origin}/sign-in?${new URLSearchParams({ next: path })}`,
      disableRedirect: true,
    });
    const response = await inTime(auth.call("/sign-in/social", { method: "POST", headers: request.headers, body }));
    if (!response.ok) throw new TurnedAway("unreachable", `The sign-in could not begin: ${await response.text()}`);
    return response;
  }

  async function finish(request: Request, signedInAs: string | undefined): Promise<Response> {
    const origin = publicOrigin(request, settings);
    let page = new URL("/sign-in", origin);
    try {
      const issuer = await discover(sso.issuer);
      // It is kept for below, where Better Auth has said which page the person had asked for.
      let failure: unknown;
      const auth = authAt(origin, issuer, async (tokens) => {
        try {
          const identity = await identityFrom(tokens, issuer, sso);
          await prepareAccount(context, identity, signedInAs);
          return { id: identity.subject, email: identity.email, emailVerified: false };
        } catch (error) {
          failure = error;
          return null;
        }
      });
      const { search } = new URL(request.url);
      const response = await inTime(
        auth.call(`/callback/${BY_SSO}${search}`, { method: "GET", headers: request.headers }),
      );
      const led = new URL(response.headers.get("location") ?? "/sign-in", origin);
      if (led.pathname !== "/sign-in") return response;
      page = led;
      const problem = PROBLEMS.get(led.searchParams.get("error") ?? "") ?? "provider";
      const isOrdinary = problem === "state" || problem === "denied";
      throw failure ?? new TurnedAway(problem, isOrdinary ? undefined : `The sign-in ended with ${led.search}`);
    } catch (error) {
      const query = new URLSearchParams({ problem: problemOf(error), next: page.searchParams.get("next") ?? "/" });
      return new Response(null, { status: 302, headers: { location: `${origin}/sign-in?${query}` } });
    }
  }

  return {
    begin: (request, next) =>
      begin(request, next).catch((error: unknown) => {
        throw new Refusal("unavailable", SIGN_IN_PROBLEMS[problemOf(error)]);
      }),
    finish,
  };
}
