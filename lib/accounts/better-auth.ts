import type { BetterAuthPlugin } from "better-auth";
import { drizzleAdapter } from "better-auth/adapters/drizzle";
import type { APIError } from "better-auth/api";
import { betterAuth } from "better-auth/minimal";
import { driverError } from "../db/errors.ts";
import { credentials, sessions, users, verifications } from "../db/schema/accounts.ts";
import { Refusal } from "../protocol/errors.ts";
import type { Context, Holder } from "./context.ts";
import { COOKIE_PREFIX } from "./credentials.ts";

export type BetterAuth = {
  /** `path` is below `/api/auth`, and `body` is JSON. */
  call(path: string, request: { method: string; headers: Headers; body?: string }): Promise<Response>;
  userOf(cookie: string): Promise<Holder | undefined>;
};

const DAY = 24 * 60 * 60;
const SESSION_SECONDS = 30 * DAY;
/** The longest that browsers allow. Use extends a session, and then nobody has to renew its cookie. */
const COOKIE_SECONDS = 400 * DAY;
/** As long as Better Auth keeps a sign-in's `state`. Its cookie would go after five, which a second factor can take. */
const STATE_SECONDS = 10 * 60;

/** A client that lies about HTTPS only loses its own cookie, so this needs no trust in a proxy. */
const isHttps = (headers: Headers): boolean =>
  ["origin", "x-forwarded-proto"].some((name) => headers.get(name)?.startsWith("https"));

/** Better Auth decides on `Secure` once, but one server may be reached both with and without HTTPS. */
function withFittingCookies(response: Response, https: boolean): Response {
  const headers = new Headers(response.headers);
  headers.delete("set-cookie");
  for (const cookie of response.headers.getSetCookie()) {
    const lasting = cookie.replace(`Max-Age=${SESSION_SECONDS}`, `Max-Age=${COOKIE_SECONDS}`);
    headers.append("set-cookie", https ? `${lasting}; Secure` : lasting);
  }
  return new Response(response.body, { status: response.status, headers });
}

/** Only single sign-on makes links, and so needs its `origin`. For the rest, one serves all of the server's names. */
export function openBetterAuth(
  { database, secret }: Context,
  { origin = "http://localhost", plugins }: { origin?: string; plugins?: BetterAuthPlugin[] } = {},
): BetterAuth {
  const baseURL = `${origin}/api/auth`;
  // This variable would switch telemetry on whatever the option says.
  delete process.env.BETTER_AUTH_TELEMETRY;
  const auth = betterAuth({
    baseURL,
    plugins,
    secret: secret.cookieKey,
    database: drizzleAdapter(database.orm, {
      provider: "pg",
      schema: { user: users, session: sessions, account: credentials, verification: verifications },
    }),
    emailAndPassword: { enabled: true, disableSignUp: true },
    user: {
      additionalFields: { admin: { type: "boolean", input: false }, suspended: { type: "boolean", input: false } },
    },
    // `sso/account.ts` decides who gets which account, and the issuer's tokens are not kept.
    account: { accountLinking: { enabled: false }, updateAccountOnSignIn: false },
    session: { expiresIn: SESSION_SECONDS, updateAge: DAY },
    telemetry: { enabled: false },
    rateLimit: { enabled: false },
    // Its lines hold email addresses and queries. What goes wrong is thrown, and logged by the server.
    logger: { disabled: true },
    onAPIError: { throw: true, errorURL: "/sign-in" },
    advanced: {
      cookiePrefix: COOKIE_PREFIX,
      cookies: { state: { attributes: { maxAge: STATE_SECONDS } } },
      useSecureCookies: false,
      // The server has checked `Origin` before any route. Better Auth's check would also refuse curl, which sends none.
      disableCSRFCheck: true,
      disableOriginCheck: false,
      ipAddress: { disableIpTracking: true },
    },
  });

  return {
    async call(path, { method, body, ...request }) {
      const headers = new Headers(request.headers);
      headers.set("content-type", "application/json");
      headers.delete("content-length");
      const response = await auth.handler(new Request(baseURL + path, { method, headers, body }));
      return withFittingCookies(response, isHttps(headers));
    },
    async userOf(cookie) {
      const found = await auth.api.getSession({ headers: new Headers({ cookie }) }).catch((error: APIError) => {
        // The session was deleted while it was being extended.
        if (error.statusCode === 401) return null;
        // Next.js prints a page's error with all its causes, and the query's own holds the session's token.
        const cause = driverError(error.cause);
        throw new Refusal("unavailable", "The database is out of reach. Try again in a moment.", { cause });
      });
      if (!found) return undefined;
      const { id, name, admin, suspended } = found.user;
      return { id, name, admin, suspended, sessionId: found.session.id };
    },
  };
}
