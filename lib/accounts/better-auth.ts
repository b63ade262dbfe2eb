import { drizzleAdapter } from "better-auth/adapters/drizzle";
import type { APIError } from "better-auth/api";
import { betterAuth } from "better-auth/minimal";
import { driverError } from "../db/errors.ts";
import { credentials, sessions, users, verifications } from "../db/schema/accounts.ts";
import { Refusal } from "../protocol/errors.ts";
import type { User } from "../protocol/providers.ts";
import type { Context } from "./context.ts";
import { COOKIE_PREFIX } from "./credentials.ts";

export type BetterAuth = {
  /** `path` is below `/api/auth`, and `body` is JSON. */
  call(path: string, request: { method: string; headers: Headers; body?: string }): Promise<Response>;
  userOf(cookie: string): Promise<User | undefined>;
};

const DAY = 24 * 60 * 60;
const SESSION_SECONDS = 30 * DAY;
/** The longest that browsers allow. Use extends a session, and then nobody has to renew its cookie. */
const COOKIE_SECONDS = 400 * DAY;
/** Nothing here makes links, so one base serves all of the server's host names. */
const BASE_URL = "http://localhost/api/auth";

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

export function openBetterAuth({ database, secret }: Context): BetterAuth {
  // This variable would switch telemetry on whatever the option says.
  delete process.env.BETTER_AUTH_TELEMETRY;
  const auth = betterAuth({
    baseURL: BASE_URL,
    secret: secret.cookieKey,
    database: drizzleAdapter(database.orm, {
      provider: "pg",
      schema: { user: users, session: sessions, account: credentials, verification: verifications },
    }),
    emailAndPassword: { enabled: true, disableSignUp: true },
    user: { additionalFields: { admin: { type: "boolean", input: false } } },
    session: { expiresIn: SESSION_SECONDS, updateAge: DAY },
    telemetry: { enabled: false },
    rateLimit: { enabled: false },
    // Its lines hold email addresses and queries. What goes wrong is thrown, and logged by the server.
    logger: { disabled: true },
    onAPIError: { throw: true },
    advanced: {
      cookiePrefix: COOKIE_PREFIX,
      useSecureCookies: false,
      // The server has checked `Origin` before any route. Better Auth's check would also refuse curl, which sends none.
      disableCSRFCheck: true,
      disableOriginCheck: false,
      ipAddress: { disableIpTracking: true },
    },
  });

  return {
    async call(path, request) {
      const headers = new Headers(request.headers);
      headers.set("content-type", "application/json");
      headers.delete("content-length");
      const response = await auth.handler(new Request(BASE_URL + path, { ...request, headers }));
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
      return found ? { id: found.user.id, name: found.user.name, admin: found.user.admin } : undefined;
    },
  };
}
