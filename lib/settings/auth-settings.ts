// Who may sign in, and how. Settings that only make sense together are checked here.
import type { AuthSettings, SsoSettings } from "./settings.ts";
import { SettingsError, type Variables } from "./variables.ts";

export const GOOGLE = "https://accounts.google.com";

/** Anyone can get an account with these. The last is Microsoft's tenant for personal accounts. */
const OPEN_ISSUERS = [
  GOOGLE,
  "https://gitlab.com",
  "https://login.microsoftonline.com/9188040d-6c67-4c5b-b112-36a304b66dad/v2.0",
];

function ssoOf(given: Variables): SsoSettings | undefined {
  const { SAYWHEN_OIDC_ISSUER: issuer, SAYWHEN_OIDC_CLIENT_ID: clientId } = given;
  const named = Object.keys(given).find((name) => name.startsWith("SAYWHEN_OIDC_"));
  if (!named) return undefined;
  if (!issuer) throw new SettingsError(`${named} needs SAYWHEN_OIDC_ISSUER.`);
  if (!clientId) throw new SettingsError("SAYWHEN_OIDC_ISSUER needs SAYWHEN_OIDC_CLIENT_ID.");
  const { SAYWHEN_OIDC_DOMAINS: domains = [], SAYWHEN_OIDC_GROUPS: groups = [] } = given;
  if (OPEN_ISSUERS.includes(issuer) && domains.length + groups.length === 0) {
    throw new SettingsError(
      `Anyone can get an account at ${issuer}. Say who may sign in with SAYWHEN_OIDC_DOMAINS or SAYWHEN_OIDC_GROUPS.`,
    );
  }
  return {
    issuer,
    clientId,
    clientSecret: given.SAYWHEN_OIDC_CLIENT_SECRET,
    domains,
    groups,
    adminGroups: given.SAYWHEN_OIDC_ADMIN_GROUPS ?? [],
    groupsClaim: given.SAYWHEN_OIDC_GROUPS_CLAIM ?? "groups",
  };
}

/** `isPrivate`: only this machine can reach the server. */
export function authOf(given: Variables, isPrivate: boolean): AuthSettings {
  const { SAYWHEN_ADMIN_EMAIL: email, SAYWHEN_ADMIN_PASSWORD: password, SAYWHEN_PASSWORDS: passwords = true } = given;
  const sso = ssoOf(given);
  if (!passwords && !sso)
    throw new SettingsError("SAYWHEN_PASSWORDS=off needs SAYWHEN_OIDC_ISSUER, or nobody gets in.");
  if (password && !email) throw new SettingsError("SAYWHEN_ADMIN_PASSWORD needs SAYWHEN_ADMIN_EMAIL.");
  return {
    enabled: given.SAYWHEN_AUTH ?? Boolean(!isPrivate || sso || email),
    signup: given.SAYWHEN_SIGNUP ?? "first",
    secret: given.AUTH_SECRET,
    passwords,
    firstAccount: email ? { email, password } : undefined,
    sso,
  };
}
