import { z } from "zod";
import { check } from "../http/check.ts";
import { Email, PersonBody } from "../protocol/accounts.ts";
import { type ErrorCode, isRefusal, Refusal, STATUS_OF_CODE } from "../protocol/errors.ts";
import { CLIENT_ADDRESS_HEADER } from "../protocol/headers.ts";
import type { User } from "../protocol/providers.ts";
import { openBetterAuth } from "./better-auth.ts";
import type { Context } from "./context.ts";
import type { People } from "./people.ts";
import { countAttempt, forgiveAttempt } from "./sign-in-limit.ts";

export type SignIn = {
  userOf(cookie: string): Promise<User | undefined>;
  /** Serves `/api/auth/*`. */
  handle(request: Request, body: unknown): Promise<Response>;
};

const SIGN_UP = "/sign-up/email";
const SIGN_IN = "/sign-in/email";
const TAKES_PASSWORD = [SIGN_UP, SIGN_IN, "/change-password"];
/** Better Auth's other routes need mail or a social provider. An upgrade opens no new ones. */
const ROUTES = [...TAKES_PASSWORD, "/sign-out", "/get-session", "/revoke-sessions", "/revoke-other-sessions", "/ok"];

const SignInBody = z.object({ email: Email, password: z.string(), rememberMe: z.boolean().optional() });

const PLAIN_WORDS: Record<string, string> = {
  INVALID_EMAIL_OR_PASSWORD: "The email address or the password is wrong.",
  INVALID_PASSWORD: "The current password is wrong.",
  PASSWORD_TOO_SHORT: "A password needs at least 8 characters.",
  PASSWORD_TOO_LONG: "A password can have at most 128 characters.",
  UNAUTHORIZED: "Sign in first.",
};

/** Better Auth's clients read `code` and `message`; ours read `error`. */
function refusal({ code, message, facts }: Refusal, theirCode: string = code): Response {
  return Response.json(
    { code: theirCode, message, error: { code, message, ...facts } },
    { status: STATUS_OF_CODE[code] },
  );
}

async function inOurWords(response: Response): Promise<Response> {
  const { code = "", message = "The request was refused." }: { code?: string; message?: string } = await response
    .json()
    .catch(() => ({}));
  const codes = Object.keys(STATUS_OF_CODE) as ErrorCode[];
  const ours = codes.find((each) => STATUS_OF_CODE[each] === response.status);
  return refusal(
    new Refusal(ours ?? (response.status < 500 ? "malformed" : "unavailable"), PLAIN_WORDS[code] ?? message),
    code,
  );
}

export function openSignIn(context: Context, people: People): SignIn {
  const { settings, database, cache } = context;
  const auth = openBetterAuth(context);

  async function serve(path: string, { method, headers }: Request, body: unknown): Promise<Response> {
    if (method === "GET") return auth.call(path, { method, headers });
    // Better Auth's own sign-up writes the user and the password apart, and cannot tell who came first.
    if (path === SIGN_UP) await people.signUp(check(PersonBody, body, "The body"));
    if (path === SIGN_UP || path === SIGN_IN) {
      return auth.call(SIGN_IN, { method, headers, body: JSON.stringify(check(SignInBody, body, "The body")) });
    }
    const response = await auth.call(path, { method, headers, body: JSON.stringify(body ?? {}) });
    if (response.ok && headers.has("cookie")) cache.drop();
    return response;
  }

  async function handle(request: Request, body: unknown): Promise<Response> {
    const path = new URL(request.url).pathname.replace("/api/auth", "");
    if (!ROUTES.includes(path)) throw new Refusal("not-found", "There is no such route.");
    const address = request.headers.get(CLIENT_ADDRESS_HEADER) ?? "";
    const limited = TAKES_PASSWORD.includes(path);
    const wait = limited && (await countAttempt(database.orm, address, settings.limits.signInsPerMinute));
    if (wait) {
      const response = refusal(new Refusal("rate-limited", `Too many attempts. Try again in ${wait} s.`));
      response.headers.set("retry-after", String(wait));
      return response;
    }
    const response = await serve(path, request, body);
    if (response.status >= 400) return inOurWords(response);
    if (limited && path !== SIGN_UP) await forgiveAttempt(database.orm, address);
    return response;
  }

  return {
    userOf: auth.userOf,
    handle: (request, body) =>
      handle(request, body).catch((error: unknown) => {
        if (isRefusal(error)) return refusal(error);
        throw error;
      }),
  };
}
