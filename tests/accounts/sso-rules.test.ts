import { expect, test } from "vitest";
import { Claims, identityOf } from "../../lib/accounts/sso/identity.ts";
import { readSettings } from "../../lib/settings/read-settings.ts";

const SSO = { SAYWHEN_OIDC_ISSUER: "https://id.example.com", SAYWHEN_OIDC_CLIENT_ID: "saywhen" };
const DOMAIN = { SAYWHEN_OIDC_DOMAINS: "@Example.com, example.org" };
const GOOGLE = { SAYWHEN_OIDC_ISSUER: "https://accounts.google.com/" };
const SAM = { email: "sam@example.com", email_verified: true };

function outcomeOf(env: object, token: object, userInfo?: object) {
  const claims = (given: object) => Claims.parse({ sub: "1", ...given });
  try {
    identityOf(claims(token), userInfo && claims(userInfo), readSettings({ ...SSO, ...env }).auth.sso!);
    return "in";
  } catch (error) {
    return error.problem;
  }
}

test.each([
  ["in", DOMAIN, SAM],
  ["in", DOMAIN, { ...SAM, email_verified: "true" }],
  ["in", DOMAIN, { email: SAM.email, xms_edov: true }],
  ["unverified", DOMAIN, { ...SAM, email_verified: "false" }],
  ["unverified", DOMAIN, { email: SAM.email }],
  ["domain", DOMAIN, { ...SAM, email: "sam@notexample.com" }],
  ["domain", DOMAIN, { ...SAM, email: "sam@example.com.other.test" }],
  ["no-address", DOMAIN, { ...SAM, email: "sam@other.test@example.com" }],
  ["domain", { SAYWHEN_OIDC_DOMAINS: "work.test" }, { ...SAM, email: "sam@wor\u212a.test" }],
  ["no-address", {}, { email: null }],
  ["in", { ...GOOGLE, ...DOMAIN }, { ...SAM, hd: "example.com" }],
  ["unverified", { ...GOOGLE, ...DOMAIN }, SAM],
  ["in", { SAYWHEN_OIDC_GROUPS: "a, Chat users", SAYWHEN_OIDC_GROUPS_CLAIM: "roles" }, { ...SAM, roles: "Chat users" }],
  ["group", { SAYWHEN_OIDC_GROUPS: "Chat" }, { ...SAM, groups: "Chat users" }],
  ["group", { ...DOMAIN, SAYWHEN_OIDC_GROUPS: "staff" }, SAM],
])("%s: with %o, a token that says %o", (outcome, env, token) => {
  expect(outcomeOf(env, token)).toBe(outcome);
});

test("UserInfo's word that one address is verified does not hold for another", () => {
  expect(outcomeOf(DOMAIN, { email: SAM.email }, { ...SAM, email: "sam@other.test" })).toBe("domain");
});

test.each([
  [{ ...SSO, ...GOOGLE }, "Anyone can get an account"],
  [{ SAYWHEN_OIDC_ISSUER: SSO.SAYWHEN_OIDC_ISSUER }, "needs SAYWHEN_OIDC_CLIENT_ID"],
  [DOMAIN, "needs SAYWHEN_OIDC_ISSUER"],
  [{ ...SSO, SAYWHEN_OIDC_GROUPS: " , " }, "expected names"],
  [{ ...SSO, SAYWHEN_OIDC_DOMAINS: "*.example.com" }, "without wildcards"],
  [{ SAYWHEN_PASSWORDS: "off" }, "nobody gets in"],
  [{ SAYWHEN_ADMIN_PASSWORD: "long enough" }, "needs SAYWHEN_ADMIN_EMAIL"],
  [{ SAYWHEN_ADMIN_EMAIL: "ada@example.com", SAYWHEN_ADMIN_PASSWORD: "short" }, "is not valid: expected 8"],
])("the settings %o are refused", (env, words) => {
  expect(() => readSettings(env)).toThrow(words);
});

test("an issuer switches accounts on, and may be given as its discovery document", () => {
  const { auth } = readSettings({
    ...SSO,
    SAYWHEN_OIDC_ISSUER: "http://id.lan/o/chat/.well-known/openid-configuration",
  });
  expect(auth).toMatchObject({ enabled: true, sso: { issuer: "http://id.lan/o/chat" } });
});
