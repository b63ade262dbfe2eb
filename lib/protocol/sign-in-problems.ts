import { Refusal } from "./errors.ts";

/** Why someone was not let in. The sign-in page's address has only the key, so no link can put words on the page. */
export const SIGN_IN_PROBLEMS = {
  suspended: "This account is suspended. Nothing in it was deleted. Ask your administrator.",
  state:
    "This sign-in was already used, took over ten minutes, or began in another browser or at another address. Try again.",
  unreachable: "The SSO provider did not answer. Try again in a moment, or tell your administrator.",
  issuer:
    "The SSO provider is not the issuer that this server was set up for. Ask your administrator to check SAYWHEN_OIDC_ISSUER.",
  denied: "The SSO provider did not let you in, or the sign-in was cancelled there.",
  provider: "The SSO provider turned this server’s request down. Ask your administrator to look at the server’s log.",
  client:
    "The SSO provider did not confirm the sign-in. If it happens again, ask your administrator to check the client ID and secret.",
  token:
    "The SSO provider’s proof of who you are is not valid: its issuer, client or signature is wrong, or it has expired. Tell your administrator.",
  "no-address": "The SSO provider sent no email address for you. Ask your administrator.",
  unverified: "The SSO provider has not verified your email address. Verify it there, or ask your administrator.",
  domain:
    "Your email address is not at a domain that may sign in here. Try another account, or ask your administrator.",
  group: "You are not in a group that may sign in here. Ask your administrator.",
  taken:
    "An account with your email address is already here. Sign in with its password and connect SSO under Settings → Account, or ask your administrator to let SSO open it.",
  "other-person":
    "You are signed in here under another email address than at the SSO provider, so nothing was connected.",
};

export type SignInProblem = keyof typeof SIGN_IN_PROBLEMS;

export const isSignInProblem = (key: unknown): key is SignInProblem =>
  typeof key === "string" && Object.hasOwn(SIGN_IN_PROBLEMS, key);

export const suspension = (): Refusal => new Refusal("signed-out", SIGN_IN_PROBLEMS.suspended);
