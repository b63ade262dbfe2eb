import { once } from "node:events";
import { connect } from "node:net";
import { getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import type { Accounts } from "../../lib/accounts/open-accounts.ts";
import { credentials } from "../../lib/db/schema/accounts.ts";
import { proxyGlobalFetch } from "../../lib/models/transport/http.ts";
import { LOCAL_USER } from "../../lib/protocol/providers.ts";
import { DATABASES } from "../support/database.ts";
import { type Claims, startIssuer } from "../support/issuer.ts";
import { listenOnLoopback } from "../support/model-server.ts";
import { personNamed, post, signUp, whoHas, withDatabase } from "./setup.ts";

const APP = "http://127.0.0.1";

let issuer: Awaited<ReturnType<typeof startIssuer>>;
beforeAll(async () => {
  issuer = await startIssuer();
  issuer.register(APP);
});
afterAll(() => issuer.close());

const claimsOf = (name: string, more = {}) => ({
  sub: `id of ${name}`,
  name,
  email: `${name}@example.test`,
  email_verified: true,
  ...more,
});
const pairsOf = (response: Response) => response.headers.getSetCookie().map((line) => line.split(";")[0]!);

/** Follows the issuer's redirects as a new browser does, and gives the address at which it comes back. */
async function visitIssuer(url: string, person: Claims | undefined) {
  issuer.person = person;
  const jar = new Map<string, string>();
  while (url.startsWith(issuer.url)) {
    const response = await fetch(url, { redirect: "manual", headers: { cookie: [...jar.values()].join("; ") } });
    for (const pair of pairsOf(response)) jar.set(pair.split("=")[0]!, pair);
    const location = response.headers.get("location");
    expect(location, await response.text()).toBeTruthy();
    url = new URL(location!, url).href;
  }
  return url;
}

async function comeBack(accounts: Accounts, url: string, cookie: string) {
  const response = await accounts.handleAuth(new Request(url, { headers: { cookie } }), undefined);
  const page = new URL(response.headers.get("location")!);
  const session = { cookie: pairsOf(response).join("; ") };
  const user = await whoHas(accounts, session);
  return { page: page.href, problem: page.searchParams.get("problem") ?? undefined, user, ...session };
}

async function signIn(accounts: Accounts, person: Claims | undefined, { next = "/", cookie = "" } = {}) {
  const begun = await post(accounts, "sign-in/sso", { next });
  return comeBack(accounts, await visitIssuer(begun.json.url, person), `${cookie}; ${begun.cookie}`);
}

const refused = (problem: string) => ({ problem, user: undefined });

describe.each(DATABASES)("single sign-on, on the %s database", (kind) => {
  const { open, database } = withDatabase(kind);

  async function team(env = {}) {
    const accounts = await open({ ...issuer.env, SAYWHEN_ADMIN_EMAIL: "ada@example.test", ...env });
    await accounts.prepareFirstAccount();
    return accounts;
  }

  test("a person becomes a member, stays the same one, and comes back to the page that they asked for", async () => {
    const accounts = await team();
    const first = await signIn(accounts, claimsOf("sam", { email_verified: false }), { next: "/chat/a?b=ü c" });
    expect(first).toMatchObject({ page: `${APP}/chat/a?b=%C3%BC%20c`, user: { name: "sam", admin: false } });
    const renamed = claimsOf("sam", { name: "Samira", email: "samira@example.test" });
    const again = await signIn(accounts, renamed, { next: "//other.example/" });
    expect(again).toMatchObject({ page: `${APP}/`, user: { id: first.user!.id, name: "Samira" } });
    expect(await database().orm.select().from(credentials)).toMatchObject([{ accessToken: null, idToken: null }]);
  });

  test("a sign-in ends on any replica, but only once, and only in the browser that began it", async () => {
    const [one, other] = [await team(), await team()];
    const [mine, theirs] = [await post(one, "sign-in/sso", {}), await post(one, "sign-in/sso", {})];
    expect(mine.setCookie[0]).toContain("Max-Age=600");
    const back = await visitIssuer(mine.json.url, claimsOf("sam"));
    for (const cookie of ["", theirs.cookie])
      expect(await comeBack(other, back, cookie)).toMatchObject(refused("state"));
    expect(await comeBack(other, back.replace(/&?state=[^&]+/, ""), mine.cookie)).toMatchObject(refused("state"));
    expect((await comeBack(other, back, mine.cookie)).user?.name).toBe("sam");
    const withNewCode = await visitIssuer(mine.json.url, claimsOf("sam"));
    expect(await comeBack(one, withNewCode, mine.cookie)).toMatchObject(refused("state"));
  });

  test("an account is joined only by a verified address, if an administrator made it or its owner is there", async () => {
    const accounts = await team({ SAYWHEN_SIGNUP: "open" });
    const made = await accounts.people.add(personNamed("bob"));
    expect(await signIn(accounts, claimsOf("bob", { email_verified: false }))).toMatchObject(refused("unverified"));
    expect((await signIn(accounts, claimsOf("bob", { email: "Bob@Example.test" }))).user?.id).toBe(made.id);
    // The address has gone to someone else.
    const successor = claimsOf("bob", { sub: "another" });
    expect(await signIn(accounts, successor)).toMatchObject(refused("taken"));
    await accounts.people.change(made.id, { ssoMayJoin: true });
    expect((await signIn(accounts, successor)).user?.id).toBe(made.id);
    expect(await signIn(accounts, claimsOf("bob"))).toMatchObject(refused("taken"));

    const cy = await signUp(accounts, "cy");
    expect(await signIn(accounts, claimsOf("cy"))).toMatchObject(refused("taken"));
    expect(await signIn(accounts, claimsOf("dee"), cy)).toMatchObject(refused("other-person"));
    await signIn(accounts, claimsOf("cy"), cy);
    expect((await signIn(accounts, claimsOf("cy"))).user?.id).toBe(cy.json.user.id);
    expect((await accounts.people.list()).map(({ name }) => name)).toEqual(["ada", "bob", "cy"]);
  });

  test("groups let people in and name the administrators, of whom one gets the first account", async () => {
    const groups = { SAYWHEN_OIDC_GROUPS: "Staff", SAYWHEN_OIDC_ADMIN_GROUPS: "Chat admins" };
    const accounts = await open({ ...issuer.env, ...groups });
    const inGroups = (name: string, ...groups: string[]) =>
      signIn(accounts, claimsOf(name, { groups }), { next: "/a" });
    expect((await signUp(accounts, "visitor")).status).toBe(403);
    expect(await inGroups("guest", "Guests")).toMatchObject({ page: `${APP}/sign-in?problem=group&next=%2Fa` });
    expect((await inGroups("sam", "Staff")).user?.admin).toBe(false);
    expect((await inGroups("ada", "Chat admins")).user).toMatchObject({ id: LOCAL_USER, admin: true });
    const promoted = await inGroups("sam", "Chat admins");
    expect(promoted.user?.admin).toBe(true);
    await inGroups("sam", "Staff");
    expect((await whoHas(accounts, promoted))?.admin).toBe(false);
    expect(await accounts.people.list()).toHaveLength(2);
  });

  test("with passwords off only SSO lets in, and not someone who is suspended", async () => {
    const accounts = await team({ SAYWHEN_PASSWORDS: "off", SAYWHEN_SIGNUP: "open" });
    const { id } = await accounts.people.add(personNamed("bob"));
    for (const path of ["sign-in/email", "sign-up/email"])
      expect((await post(accounts, path, personNamed("bob"))).json.message).toContain("Passwords are off");
    expect((await signIn(accounts, claimsOf("ada"))).user).toMatchObject({ id: LOCAL_USER, admin: true });
    await accounts.people.change(id, { suspended: true });
    expect(await signIn(accounts, claimsOf("bob"))).toMatchObject(refused("suspended"));
  });

  test("one address can begin only so many sign-ins, and passwords are counted apart", async () => {
    const accounts = await team({ SAYWHEN_MAX_SIGN_INS_PER_MINUTE: "1" });
    const statuses = [];
    for (let n = 0; n < 11; n++) statuses.push((await post(accounts, "sign-in/sso", {})).status);
    expect(statuses).toEqual([...Array(10).fill(200), 429]);
    expect((await post(accounts, "sign-in/email", personNamed("bob"))).status).toBe(401);
  });

  test("the issuer is asked through the proxy", async () => {
    const accounts = await team();
    const begun = await post(accounts, "sign-in/sso", {});
    const back = await visitIssuer(begun.json.url, claimsOf("sam"));
    const proxy = await listenOnLoopback((_, response) => response.writeHead(405).end());
    let tunnelled = "";
    proxy.server.on("connect", async (_, client) => {
      const upstream = connect(Number(new URL(issuer.url).port), "127.0.0.1").on("error", () => {});
      await once(upstream, "connect");
      client.on("data", (bytes) => (tunnelled += bytes)).on("error", () => {});
      client.pipe(upstream).pipe(client).write("HTTP/1.1 200 OK\r\n\r\n");
    });
    const direct = getGlobalDispatcher();
    await proxyGlobalFetch({ HTTP_PROXY: proxy.origin });
    onTestFinished(async () => {
      await getGlobalDispatcher().destroy();
      setGlobalDispatcher(direct);
      await proxy.close();
    });
    expect((await comeBack(accounts, back, begun.cookie)).user?.name).toBe("sam");
    for (const asked of ["GET /.well-known/", "POST /token", "GET /jwks"]) expect(tunnelled).toContain(asked);
  });

  test("what goes wrong at the issuer is named, and lets nobody in", async () => {
    const accounts = await team();
    expect(await signIn(accounts, undefined)).toMatchObject(refused("denied"));
    const wrongSecret = await team({ SAYWHEN_OIDC_CLIENT_SECRET: "wrong" });
    expect(await signIn(wrongSecret, claimsOf("sam"))).toMatchObject(refused("client"));
    issuer.hidesKeys = true;
    const unproven = await signIn(accounts, claimsOf("sam"));
    issuer.hidesKeys = false;
    expect(unproven).toMatchObject(refused("token"));

    const begun = await post(accounts, "sign-in/sso", {});
    const back = new URL(await visitIssuer(begun.json.url, claimsOf("sam")));
    back.searchParams.set("iss", "https://other.example");
    expect(await comeBack(accounts, back.href, begun.cookie)).toMatchObject(refused("issuer"));

    const alias = await listenOnLoopback((request, response) =>
      response.writeHead(302, { location: issuer.url + request.url }).end(),
    );
    for (const SAYWHEN_OIDC_ISSUER of [alias.origin, `${issuer.url}/no/such/realm`])
      expect((await post(await team({ SAYWHEN_OIDC_ISSUER }), "sign-in/sso", {})).json.message).toContain(
        "not the issuer",
      );
    await alias.close();

    issuer.isDown = true;
    const startedMeanwhile = await team();
    const whileDown = await post(startedMeanwhile, "sign-in/sso", {});
    issuer.isDown = false;
    expect(whileDown).toMatchObject({ status: 503, json: { message: expect.stringContaining("did not answer") } });
    expect(await accounts.people.list()).toHaveLength(1);
    expect((await signIn(startedMeanwhile, claimsOf("sam"))).user?.name).toBe("sam");
  });
});
