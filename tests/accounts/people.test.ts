import { randomUUID } from "node:crypto";
import { sql } from "drizzle-orm";
import { describe, expect, test } from "vitest";
import { apiKeys, invitations, sessions, signInAttempts } from "../../lib/db/schema/accounts.ts";
import { chats, runs } from "../../lib/db/schema/chats.ts";
import { files } from "../../lib/db/schema/files.ts";
import { CLIENT_ADDRESS_HEADER } from "../../lib/protocol/headers.ts";
import { LOCAL_USER } from "../../lib/protocol/providers.ts";
import { DATABASES } from "../support/database.ts";
import { ON, PASSWORD, personNamed, post, signUp, whoHas, withDatabase } from "./setup.ts";

const OPEN = { ...ON, SAYWHEN_SIGNUP: "open" };
const bearer = (key: string) => new Headers({ authorization: `Bearer ${key}` });
const from = (address: string) => ({ [CLIENT_ADDRESS_HEADER]: address });

describe.each(DATABASES)("accounts, on the %s database", (kind) => {
  const { open, database } = withDatabase(kind);

  test("while they are off, everyone is the local administrator, and nobody can sign up", async () => {
    const accounts = await open();
    expect(await accounts.identify(bearer("saywhen_any"))).toMatchObject({ id: LOCAL_USER, admin: true });
    await expect(signUp(accounts, "ada")).rejects.toThrow("SAYWHEN_AUTH=on");
    await expect(accounts.people.add(personNamed("ada"))).rejects.toThrow("SAYWHEN_AUTH=on");
    await expect(accounts.keys.create(LOCAL_USER, "script")).rejects.toThrow("need no key");
  });

  test("the first account is the administrator, owns what was there, and closes sign-up", async () => {
    await (await open()).setPreferences(LOCAL_USER, { instructions: "Be brief." });
    const accounts = await open(ON);
    expect(await accounts.identify(new Headers())).toBeUndefined();
    const ada = (await whoHas(accounts, await signUp(accounts, "ada")))!;
    expect(ada).toEqual({ id: LOCAL_USER, name: "ada", admin: true });
    expect((await accounts.me(ada)).preferences.instructions).toBe("Be brief.");
    expect(await signUp(accounts, "bob")).toMatchObject({ status: 403, json: { error: { code: "forbidden" } } });
    expect(await accounts.people.list()).toHaveLength(1);
  });

  test.each([
    ["closed", ON, [200, 403, 403]],
    ["open", OPEN, [200, 200, 200]],
  ])("of three who sign up at once, one is the administrator, with sign-up %s", async (_, env, statuses) => {
    const replies = await Promise.all(["ada", "bob", "cy"].map(async (name) => signUp(await open(env), name)));
    expect(replies.map(({ status }) => status).sort()).toEqual(statuses);
    expect((await (await open(env)).people.list()).filter(({ admin }) => admin)).toHaveLength(1);
  });

  test("the settings can name the first account, and until they do there is a warning", async () => {
    expect(await (await open(ON)).prepareFirstAccount()).toContain("the first visitor becomes the administrator");
    const named = (SAYWHEN_ADMIN_PASSWORD: string) =>
      open({ SAYWHEN_ADMIN_EMAIL: "Ada@example.test", SAYWHEN_ADMIN_PASSWORD });
    const replicas = [await named(PASSWORD), await named(PASSWORD)];
    expect(await Promise.all(replicas.map((each) => each.prepareFirstAccount()))).toEqual([undefined, undefined]);
    const later = await named("changes nothing");
    await later.prepareFirstAccount();
    expect((await signUp(later, "visitor")).status).toBe(403);
    const ada = await post(later, "sign-in/email", personNamed("ada"));
    expect(await whoHas(later, ada)).toEqual({ id: LOCAL_USER, name: "ada", admin: true });
  });

  test("a suspension shuts every way in, says so only to who knows the password, and can be lifted", async () => {
    const accounts = await open(OPEN);
    await signUp(accounts, "ada");
    const bob = await signUp(accounts, "bob");
    const { id } = bob.json.user;
    await accounts.people.change(id, { suspended: true });
    expect(await whoHas(accounts, bob)).toBeUndefined();
    const told = { status: 401, setCookie: [], json: { message: expect.stringContaining("suspended") } };
    expect(await post(accounts, "sign-in/email", personNamed("bob"))).toMatchObject(told);
    const change = { currentPassword: PASSWORD, newPassword: "another password" };
    expect(await post(accounts, "change-password", change, { cookie: bob.cookie })).toMatchObject(told);
    const guess = await post(accounts, "sign-in/email", { ...personNamed("bob"), password: "a wrong guess" });
    expect(guess.json.message).toContain("password is wrong");
    await accounts.people.change(id, { suspended: false });
    expect((await whoHas(accounts, bob))?.id).toBe(id);
  });

  test("one administrator is always left, also when two suspend each other at once", async () => {
    const { people } = await open(ON);
    await people.add(personNamed("ada"));
    const { id } = await people.change((await people.add(personNamed("bob"))).id, { admin: true });
    const both = await Promise.allSettled([LOCAL_USER, id].map((each) => people.change(each, { suspended: true })));
    expect(both.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
    await people.change(id, { suspended: false });
    await people.change(LOCAL_USER, { suspended: true });
    await expect(people.change(id, { admin: false })).rejects.toThrow("last administrator");
    await expect(people.remove(id, async () => {})).rejects.toThrow("last administrator");
    await people.recover();
    expect((await people.find(LOCAL_USER))?.suspended).toBe(false);
  });

  test("an invitation makes one account, and otherwise says why not", async () => {
    const accounts = await open(ON);
    await signUp(accounts, "ada");
    const invite = (name: string) => accounts.invitations.create(personNamed(name).email);
    const use = async (name: string, { token }: { token: string }) =>
      (await post(accounts, "sign-up/email", { ...personNamed(name), invitation: token })).json.message ?? "in";
    await expect(invite("ada")).rejects.toThrow("already an account");

    const [replaced, bob, cy, dee] = [
      await invite("bob"),
      await invite("bob"),
      await invite("cy"),
      await invite("dee"),
    ];
    expect(Math.round((Date.parse(bob.expiresAt) - Date.now()) / 3_600_000)).toBe(7 * 24);
    expect(await use("bob", replaced)).toContain("revoked");
    expect(await use("eve", bob)).toContain("another email address");
    expect(await use("bob", { token: bob.token.slice(1) })).toContain("no such invitation");
    const twice = await Promise.all([use("bob", bob), use("bob", bob)]);
    expect(twice.sort()).toEqual([expect.stringContaining("has been used"), "in"]);
    await accounts.invitations.revoke(cy.id);
    expect(await use("cy", cy)).toContain("revoked");
    await database().orm.update(invitations).set({ expiresAt: new Date() });
    expect(await use("dee", dee)).toContain("expired");

    expect(await accounts.invitations.list()).toMatchObject([{ email: "dee@example.test" }]);
    expect(await accounts.people.list()).toMatchObject([{ name: "ada" }, { name: "bob", admin: false }]);
    expect(JSON.stringify(await database().orm.select().from(invitations))).not.toContain(dee.token);
  });

  test("sign-up refuses what is wrong by name, and grants no role", async () => {
    const accounts = await open(OPEN);
    await signUp(accounts, "ada");
    const attempt = (change: object) => post(accounts, "sign-up/email", { ...personNamed("bob"), ...change });
    expect((await attempt({ password: "short" })).json.error.message).toBe(
      'The field "password" must be at least 8 characters.',
    );
    expect((await attempt({ email: "bob\0@example.test" })).status).toBe(400);
    expect((await attempt({ email: " ADA@example.test" })).status).toBe(409);
    const bob = await attempt({ name: " Bob\0 ", admin: true, id: LOCAL_USER });
    expect(await whoHas(accounts, bob)).toMatchObject({ name: "Bob", admin: false });
    expect((await post(accounts, "update-user", { admin: true }, { cookie: bob.cookie })).status).toBe(404);
  });

  test("the cookie is Secure only over HTTPS, and holds until sign-out", async () => {
    const accounts = await open(ON);
    const plain = await post(accounts, "sign-up/email", personNamed("ada"), { origin: "http://nas.test:3000" });
    expect(plain.setCookie[0]).toMatch(/Max-Age=34560000.*HttpOnly; SameSite=Lax$/);
    const secure = await post(accounts, "sign-in/email", personNamed("ada"), { "x-forwarded-proto": "https" });
    expect(secure.setCookie[0]).toMatch(/; Secure$/);
    expect(await whoHas(await open(ON), plain), "on another replica").toBeDefined();
    expect(await whoHas(accounts, { cookie: plain.cookie.replace(/=./, "=~") })).toBeUndefined();

    expect(await whoHas(accounts, plain)).toBeDefined();
    await post(accounts, "sign-out", {}, { cookie: plain.cookie });
    expect(await whoHas(accounts, plain)).toBeUndefined();
    expect(await whoHas(accounts, secure)).toBeDefined();
  });

  test("use extends a session, and one that has lapsed is refused", async () => {
    const ada = await signUp(await open(ON), "ada");
    const { orm } = database();
    await orm.update(sessions).set({ expiresAt: new Date(Date.now() + 3_600_000) });
    expect(await whoHas(await open(ON), ada)).toBeDefined();
    expect((await orm.select().from(sessions))[0]!.expiresAt.getTime()).toBeGreaterThan(Date.now() + 29 * 86_400_000);
    await orm.update(sessions).set({ expiresAt: new Date(Date.now() - 1000) });
    expect(await whoHas(await open(ON), ada)).toBeUndefined();
  });

  test("changing a password needs the old one, and signs other devices out", async () => {
    const accounts = await open(ON);
    const here = await signUp(accounts, "ada");
    const there = await post(accounts, "sign-in/email", personNamed("ada"));
    await whoHas(accounts, there);
    const change = (currentPassword: string) =>
      post(
        accounts,
        "change-password",
        { currentPassword, newPassword: "a new one", revokeOtherSessions: true },
        { cookie: here.cookie },
      );
    expect(await change("wrong")).toMatchObject({ status: 400, json: { message: "The current password is wrong." } });
    expect(await whoHas(accounts, await change(PASSWORD))).toBeDefined();
    expect(await whoHas(accounts, there)).toBeUndefined();
    expect((await post(accounts, "sign-in/email", personNamed("ada"))).status).toBe(401);
  });

  test("a locked-out administrator gets a new password, which ends the old sessions", async () => {
    const accounts = await open(ON);
    await expect(accounts.people.recover()).rejects.toThrow("Nobody has an account");
    const before = await signUp(accounts, "ada");
    await whoHas(accounts, before);
    const recovered = await accounts.people.recover();
    expect(await whoHas(accounts, before)).toBeUndefined();
    expect(await whoHas(accounts, await post(accounts, "sign-in/email", recovered))).toMatchObject({ admin: true });
  });

  test("a role holds at once, and the first account keeps its own", async () => {
    const accounts = await open(ON);
    await signUp(accounts, "ada");
    const { id } = await accounts.people.add(personNamed("bob"));
    expect((await accounts.profile(id)).admin).toBe(false);
    await accounts.people.change(id, { admin: true });
    expect((await accounts.profile(id)).admin).toBe(true);
    await expect(accounts.people.change(LOCAL_USER, { admin: false })).rejects.toMatchObject({ code: "conflict" });
    await expect(accounts.people.remove(LOCAL_USER, async () => {})).rejects.toMatchObject({ code: "conflict" });
  });

  test("removing a person shuts them out, stops their runs, and then deletes only what is theirs", async () => {
    const accounts = await open(OPEN);
    const { orm } = database();
    await signUp(accounts, "ada");
    const bob = await signUp(accounts, "bob");
    const { id } = (await whoHas(accounts, bob))!;
    const { key } = await accounts.keys.create(id, "script");
    for (const userId of [LOCAL_USER, id]) {
      await orm.insert(chats).values({ id: userId, userId, title: "" });
      await orm.insert(runs).values({ key: randomUUID(), chatId: userId, id: "r", status: "running", length: 0 });
      const upload = { name: "a.txt", mediaType: "text/plain", size: 1, data: Buffer.from("a") };
      await orm.insert(files).values({ ...upload, kind: "text", id: userId, userId });
    }
    await orm.execute(sql`create table hosts_orders (user_id text)`);
    await orm.execute(sql`insert into hosts_orders values (${id})`);
    const stopped: unknown[] = [];
    await accounts.people.remove(id, async (chatId) => {
      stopped.push([chatId, await whoHas(accounts, bob), await accounts.identify(bearer(key))]);
    });
    expect(stopped).toEqual([[id, undefined, undefined]]);
    expect(await orm.select({ id: chats.id }).from(chats)).toEqual([{ id: LOCAL_USER }]);
    expect(await orm.select({ id: files.id }).from(files)).toEqual([{ id: LOCAL_USER }]);
    expect(await orm.select({ id: sql`user_id` }).from(sql`hosts_orders`)).toEqual([{ id }]);
    expect(await accounts.people.list()).toHaveLength(1);
  });

  test("an API key is shown once, stored as a hash, and only its owner can revoke it", async () => {
    const accounts = await open(ON);
    await signUp(accounts, "ada");
    const bob = await accounts.people.add(personNamed("bob"));
    const { id, key } = await accounts.keys.create(bob.id, "script");
    expect(await accounts.identify(bearer(key))).toEqual({ id: bob.id, name: "bob", admin: false });
    expect(await accounts.identify(bearer(`${key}0`))).toBeUndefined();
    expect(await accounts.keys.list(bob.id)).toMatchObject([{ name: "script", usedAt: expect.any(String) }]);
    expect(JSON.stringify(await database().orm.select().from(apiKeys))).not.toContain(key.slice(-16));

    expect(await accounts.keys.list(LOCAL_USER)).toEqual([]);
    await expect(accounts.keys.revoke(LOCAL_USER, id)).rejects.toMatchObject({ code: "not-found" });
    await accounts.keys.revoke(bob.id, id);
    expect(await accounts.identify(bearer(key))).toBeUndefined();
  });

  test("wrong passwords are limited by address, across replicas, and right ones are free", async () => {
    const env = { ...ON, SAYWHEN_MAX_SIGN_INS_PER_MINUTE: "2" };
    const [one, two] = [await open(env), await open(env)];
    await signUp(one, "ada");
    const ada = personNamed("ada");
    const guess = { ...ada, password: "a wrong guess" };
    const burst = [one, two, one, two].map((replica, n) =>
      post(replica, "sign-in/email", guess, from(`2001:db8::${n}`)),
    );
    expect((await Promise.all(burst)).map(({ status }) => status).sort()).toEqual([401, 401, 429, 429]);

    const refused = await post(two, "sign-in/email", ada, from("2001:db8::ff"));
    expect(refused).toMatchObject({ status: 429, cookie: "", json: { error: { code: "rate-limited" } } });
    expect(Number(refused.headers.get("retry-after"))).toBeGreaterThan(0);
    for (let n = 0; n < 3; n++) expect((await post(one, "sign-in/email", ada, from("192.0.2.7"))).status).toBe(200);

    await database()
      .orm.update(signInAttempts)
      .set({ until: new Date(0) });
    expect((await post(two, "sign-in/email", ada, from("2001:db8::ff"))).status).toBe(200);
  });
});
