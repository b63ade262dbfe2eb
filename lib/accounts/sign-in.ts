import { z } from "zod";
import { check } from "../http/check.ts";
import { Email, PersonBody } from "../protocol/accounts.ts";
import { type ErrorCode, isRefusal, Refusal, STATUS_OF_CODE } from "../protocol/errors.ts";
import { CLIENT_ADDRESS_HEADER } from "../protocol/headers.ts";
import { suspension } from "../protocol/sign-in-problems.ts";
import { openBetterAuth } from "./better-auth.ts";
import type { Context, Holder } from "./context.ts";
import type { Invitations } from "./invitations.ts";
import type { People } from "./people.ts";
import { countAttempt, forgiveAttempt } from "./sign-in-limit.ts";
import { openSso } from "./sso/flow.ts";

export type SignIn = {
  userOf(cookie: string): Promise<Holder | undefined>;
  /** Serves `/api/auth/*`. */
  handle(request: Request, body: unknown): Promise<Response>;
};

const SIGN_UP = "/sign-up/email";
const SIGN_IN = "/sign-in/email";
const TAKES_PASSWORD = [SIGN_UP, SIGN_IN, "/change-password"];
const SSO_BEGIN = "/sign-in/sso";
const SSO_CALLBACK = "/callback/sso";
const NEEDS_SESSION = ["/change-password", "/get-session", "/revoke-sessions", "/revoke-other-sessions"];
/** Better Auth's other routes stay closed, and an upgrade opens no new ones. */
const ROUTES = [...TAKES_PASSWORD, ...NEEDS_SESSION, "/sign-out", "/ok"];

/** Each stores a row and asks the issuer, but guesses nothing, and a whole office may come from one address. */
const SSO_STARTS_PER_ATTEMPT = 10;

const SignUpBody = PersonBody.extend({ invitation: z.string().max(200).optional() });
const SsoBody = z.object({ next: z.string().max(2000).optional() });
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

function tooMany(seconds: number): Response {
  const response = refusal(new Refusal("rate-limited", `Too many attempts. Try again in ${seconds} s.`));
  response.headers.set("retry-after", String(seconds));
  return response;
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

export function openSignIn(context: Context, people: People, invitations: Invitations): SignIn {
  const { settings, database, cache } = context;
  const auth = openBetterAuth(context);
  const sso = settings.auth.sso && openSso(context, settings.auth.sso);
  const holderOf = (headers: Headers): Promise<Holder | undefined> => auth.userOf(headers.get("cookie") ?? "");

  /** Better Auth's own sign-up writes the user and the password apart, and cannot tell who came first. */
  async function signUp(body: unknown): Promise<void> {
    const { invitation, ...person } = check(SignUpBody, body, "The body");
    await (invitation === undefined ? people.signUp(person) : invitations.accept(invitation, person));
  }

  async function signIn({ method, headers }: Request, body: unknown): Promise<Response> {
    const response = await auth.call(SIGN_IN, {
      method,
      headers,
      body: JSON.stringify(check(SignInBody, body, "The body")),
    });
    // Asked after the password, so that only its owner learns of a suspension. The new session's token goes to nobody.
    const { user }: { user?: Holder } = await response.clone().json();
    if (user?.suspended) throw suspension();
    return response;
  }

  async function serve(path: string, request: Request, body: unknown): Promise<Response> {
    const { method, headers } = request;
    if (NEEDS_SESSION.includes(path) && (await holderOf(headers))?.suspended) throw suspension();
    if (method !== "POST") return auth.call(path, { method, headers });
    if (path === SIGN_UP) await signUp(body);
    if (path === SIGN_UP || path === SIGN_IN) return signIn(request, body);
    const response = await auth.call(path, { method, headers, body: JSON.stringify(body ?? {}) });
    if (response.ok && headers.has("cookie")) cache.drop();
    return response;
  }

  async function handle(request: Request, body: unknown): Promise<Response> {
    const path = new URL(request.url).pathname.replace("/api/auth", "");
    const address = request.headers.get(CLIENT_ADDRESS_HEADER) ?? "";
    if (sso && path === SSO_BEGIN && request.method === "POST") {
      const perMinute = SSO_STARTS_PER_ATTEMPT * settings.limits.signInsPerMinute;
      const wait = await countAttempt(database.orm, address, perMinute, "sso");
      return wait ? tooMany(wait) : sso.begin(request, check(SsoBody, body, "The body").next);
    }
    if (sso && path === SSO_CALLBACK && request.method === "GET") {
      const holder = await holderOf(request.headers);
      return sso.finish(request, holder?.suspended ? undefined : holder?.id);
    }
    if (!ROUTES.includes(path)) throw new Refusal("not-found", "There is no such route.");
    const limited = TAKES_PASSWORD.includes(path);
    if (limited && !settings.auth.passwords) throw new Refusal("forbidden", "Passwords are off. Sign in with SSO.");
    const wait = limited && (await countAttempt(database.orm, address, settings.limits.signInsPerMinute));
    if (wait) return tooMany(wait);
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
