import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { openAccounts } from "../../lib/accounts/open-accounts.ts";
import { openSecret } from "../../lib/accounts/secret.ts";
import { documentsIn } from "../../lib/db/documents.ts";
import { authorizationsIn } from "../../lib/db/mcp-authorizations.ts";
import { documents } from "../../lib/db/schema/documents.ts";
import { mcpAuthorizationRequests, mcpAuthorizations } from "../../lib/db/schema/mcp.ts";
import { admission } from "../../lib/http/admission.ts";
import { handlerOf } from "../../lib/http/handler.ts";
import { serverToConnect } from "../../lib/protocol/mcp.ts";
import { readSettings } from "../../lib/settings/read-settings.ts";
import { connectionRoutes } from "../../lib/tools/mcp/oauth/routes.ts";
import { mcpRoutes } from "../../lib/tools/mcp/routes.ts";
import { DATABASES, openTestDatabase } from "../support/database.ts";
import { startWiki } from "../support/oauth-wiki.ts";
import { begin, newToolbox, serve } from "./support.ts";

const settings = readSettings({});

describe.each(DATABASES)("on the %s database", (kind) => {
  let database: Awaited<ReturnType<typeof openTestDatabase>>;
  beforeAll(async () => {
    database = await openTestDatabase(kind);
  });
  afterAll(() => database.close());

  /** Ada is the administrator. */
  async function newReplica({ timing = {} } = {}) {
    const errors = [];
    const stored = documentsIn(database);
    const { seal, unseal } = await openSecret("a secret", stored);
    const authorizations = authorizationsIn(database);
    const onError = (error) => errors.push(error.message);
    const toolbox = newToolbox({}, { documents: stored, seal, unseal, authorizations, timing, onError });
    const identify = async (headers) => {
      const id = headers.get("x-person");
      return id ? { id, name: id, admin: id === "ada" } : undefined;
    };
    const handler = handlerOf({
      routes: [...mcpRoutes(toolbox.mcp), ...connectionRoutes({ ...toolbox.mcp, settings, identify })],
      admission: admission({ identify: ({ headers }) => identify(headers), secretIn() {}, signInAdvice: "" }),
      settings,
      onError,
    });
    async function request(person, method, path, body) {
      const init = { method, headers: { "x-person": person }, body: JSON.stringify(body) };
      const response = await handler(new Request(new URL(path, "http://localhost"), init));
      const text = await response.text();
      return { status: response.status, headers: response.headers, text, json: text[0] === "{" && JSON.parse(text) };
    }
    const start = async (userId, name, more) =>
      begin(await toolbox.tool(`wiki__${name}`, { userId }), {}, { userId, ...more });
    return {
      errors,
      authorizations,
      toolbox,
      request,
      start,
      call: async (userId, name = "whoami") => (await (await start(userId, name)).result).output,
      offered: async (userId) => (await toolbox.names({ userId })).filter((name) => name.startsWith("wiki__")),
      state: async (person) => (await request(person, "GET", "/api/mcp-connections")).json.servers[0]?.state,
    };
  }

  async function newTeam({ entry = {}, path = "/mcp", ...options } = {}) {
    for (const table of [documents, mcpAuthorizations, mcpAuthorizationRequests]) await database.orm.delete(table);
    const wiki = await startWiki();
    onTestFinished(wiki.close);
    const here = await newReplica(options);
    await here.toolbox.mcp.add(JSON.stringify({ wiki: { url: wiki.url + path, ...entry } }));
    const urlFor = async (person, body) => (await here.request(person, "POST", "/api/mcp/wiki/connect", body)).json.url;
    const signIn = async (person, body) => wiki.signIn(await urlFor(person, body), person);
    async function connect(person) {
      expect((await here.request(person, "GET", await signIn(person))).status).toBe(303);
      await here.offered(person);
    }
    return { wiki, here, urlFor, signIn, connect };
  }

  test.each(["/mcp", "/sse"])("at %s each person has their own tools, session and questions", async (path) => {
    const { wiki, here, connect } = await newTeam({ path });
    await connect("ada");
    expect([await here.offered("ben"), await here.state("ben")]).toEqual([[], "not-connected"]);
    const adasTool = await here.toolbox.tool("wiki__whoami", { userId: "ada" });
    await expect(begin(adasTool, {}, { userId: "ben" }).result).rejects.toThrow("needs you to sign in");

    await connect("ben");
    expect([await here.call("ada"), await here.call("ben")]).toEqual(["You are ada.", "You are ben."]);
    expect(await here.offered("ada")).toContain("wiki__audit");
    expect(await here.offered("ben")).not.toContain("wiki__audit");
    const [ada, ben] = [await here.start("ada", "ask"), await here.start("ben", "ask", { chatId: "other" })];
    const questions = [await ada.question(), await ben.question()];
    expect(questions.map(({ message }) => message)).toEqual(["Sure, ada?", "Sure, ben?"]);
    // The answers come after the tokens have run out.
    wiki.accessTokens.clear();
    questions[0].answer({});
    questions[1].answer(undefined);
    expect((await ada.result).output).toMatch(/ada.*accept/);
    expect((await ben.result).output).toMatch(/ben.*decline/);

    expect((await here.request("ada", "DELETE", "/api/mcp/wiki/connect")).status).toBe(204);
    expect([await here.offered("ada"), await here.call("ben")]).toEqual([[], "You are ben."]);
    expect(here.errors).toEqual([]);
  });

  test("a member learns the names of servers that take OAuth, and nothing of others", async () => {
    const { here } = await newTeam();
    const { url } = await serve((_, response) => response.writeHead(401).end("No key."));
    await here.toolbox.mcp.add(JSON.stringify({ keyed: { url }, local: { command: "none" } }));
    const { json } = await here.request("ben", "GET", "/api/mcp-connections");
    expect(json).toEqual({ servers: [{ name: "wiki", state: "not-connected" }] });
    expect(await here.toolbox.state("wiki")).toMatchObject({ state: "sign-in", lastError: undefined });
    expect((await here.toolbox.state("keyed")).lastError).toMatch(/HTTP 401.*valid key.*No key/);
    for (const name of ["local", "unknown"]) {
      expect((await here.request("ben", "POST", `/api/mcp/${name}/connect`)).status).toBe(404);
    }
  });

  test("a callback works on any replica, once, and only for whoever began it", async () => {
    const { here, signIn, wiki } = await newTeam();
    const there = await newReplica();
    const back = await signIn("ada", { returnTo: "/chat/one" });
    const refusal = async (person, query = {}) => {
      const url = new URL(back);
      for (const name in query) url.searchParams.set(name, query[name]);
      const { status, text, headers } = await there.request(person, "GET", url);
      expect(headers.get("content-type")).toContain("text/html");
      return `${status} ${text}`;
    };
    expect(await refusal("ben")).toMatch(/^403.*begun by someone else/s);
    expect(await refusal("")).toMatch(/^401.*not signed in/s);
    expect(await refusal("ada", { state: "made-up" })).toMatch(/^400.*not begun here/s);
    expect(await here.authorizations.heads()).toEqual([]);

    const replies = await Promise.all([here, there].map((replica) => replica.request("ada", "GET", back)));
    expect(replies.map(({ headers }) => headers.get("location")).sort()).toEqual(["/chat/one", null]);
    expect(await refusal("ada")).toMatch(/^400.*used already/s);
    expect([await there.call("ada"), wiki.count("authorization_code")]).toEqual(["You are ada.", 1]);
    for (const returnTo of ["//elsewhere.test", "/\\elsewhere.test", "https://elsewhere.test"]) {
      expect((await here.request("ada", "POST", "/api/mcp/wiki/connect", { returnTo })).status).toBe(400);
    }
  });

  test.each([
    [{ error: "access_denied" }, "Access was denied"],
    [{ error: "odd", error_description: "<b>Closed</b>" }, "&#60;b&#62;Closed"],
    [{ code: "" }, "without a code"],
    [{ code: "wrong" }, "invalid_grant"],
    [{ iss: "https://other.test" }, "ssuer"],
    [{ late: "yes" }, "over 15 minutes ago"],
  ])("a callback with %o names the cause, and connects nobody", async (query, words) => {
    const { here, signIn } = await newTeam();
    const back = await signIn("ben");
    for (const name in query) back.searchParams.set(name, query[name]);
    if (query.late) await database.orm.update(mcpAuthorizationRequests).set({ expiresAt: new Date(Date.now() - 1) });
    expect((await here.request("ben", "GET", back)).text).toContain(words);
    expect(await here.state("ben")).toBe("not-connected");
  });

  test("an issuer that registers nobody is answered with what an administrator can do", async () => {
    const { wiki, here } = await newTeam();
    wiki.registers = false;
    const { json } = await here.request("ben", "POST", "/api/mcp/wiki/connect");
    expect(json.error.message).toMatch(/administrator.*localhost\/api\/mcp\/wiki\/callback.*clientId/);
  });

  test("tokens move under AUTH_SECRET as soon as there is one", async () => {
    await newTeam();
    const [store, stored] = [authorizationsIn(database), documentsIn(database)];
    const sealed = (await openSecret(undefined, stored)).seal("tokens");
    await store.save({ id: "one", userId: "ben", server: "notes", fingerprint: "", sealed, standing: "connected" });
    const AUTH_SECRET = "a secret of thirty-two characters";
    await openAccounts({ settings: readSettings({ AUTH_SECRET }), database });
    await database.orm.delete(documents);
    expect((await openSecret(AUTH_SECRET, stored)).unseal((await store.find("ben", "notes")).sealed)).toBe("tokens");
  });

  test("an issuer may add a path to the server's own origin, and not claim another", async () => {
    const { wiki, here, connect } = await newTeam();
    wiki.issuer = "https://other.test";
    const { status, text } = await here.request("ben", "POST", "/api/mcp/wiki/connect");
    expect([status, text, wiki.clients.size]).toEqual([409, expect.stringContaining("other.test"), 0]);
    const answers = [`${wiki.url}/oauth`, "https://other.test"];
    const changing = vi.spyOn(wiki, "issuer", "get").mockImplementation(() => answers.shift());
    const second = await here.request("ben", "POST", "/api/mcp/wiki/connect");
    expect([second.status, answers, wiki.clients.size]).toEqual([409, [], 0]);
    changing.mockRestore();
    wiki.issuer = `${wiki.url}/oauth`;
    await connect("ben");
  });

  test.each([
    { oauth: { clientId: "ours", clientSecret: "a client's secret", scopes: ["read", "more"] } },
    { auth: { CLIENT_ID: "ours", CLIENT_SECRET: "a client's secret", scopes: "read more" } },
  ])("a registered client is used as it is given: %j", async (entry) => {
    const { wiki, here, urlFor, connect } = await newTeam({ entry });
    wiki.clients.set("ours", "a client's secret");
    expect(Object.fromEntries(new URL(await urlFor("ben")).searchParams)).toMatchObject({
      client_id: "ours",
      scope: "read more",
      redirect_uri: "http://localhost/api/mcp/wiki/callback",
    });
    await connect("ben");
    wiki.accessTokens.clear();
    expect([await here.call("ben"), wiki.clients.size]).toEqual(["You are ben.", 1]);
    await expect(here.call("ben", "publish")).rejects.toThrow(/"write".*administrator/);
    expect((await here.request("ada", "GET", "/api/mcp/wiki")).text).not.toContain("client's secret");
  });

  test("two replicas with many calls spend a refresh token once, and no token is shown or stored in the clear", async () => {
    const { wiki, here, connect } = await newTeam();
    await connect("ada");
    const there = await newReplica();
    await there.call("ada");
    for (const round of [1, 2]) {
      wiki.accessTokens.clear();
      const answers = await Promise.all([here, there, here, there].map((replica) => replica.call("ada")));
      expect([new Set(answers), wiki.count("refresh_token")]).toEqual([new Set(["You are ada."]), round]);
    }
    expect(await here.call("ada", "echo")).toBe("You sent Bearer [hidden]");

    wiki.accessTokens.clear();
    wiki.issuerDown = true;
    const failure = await here.call("ada").catch(String);
    expect([failure, await here.state("ada")]).toEqual([expect.stringContaining("just now"), "connected"]);
    const rows = await database.orm.select().from(mcpAuthorizations);
    const shown = JSON.stringify([failure, rows, here.errors, await here.request("ada", "GET", "/api/mcp")]);
    for (const token of wiki.issued) expect(shown).not.toContain(token);
    wiki.issuerDown = false;
    expect(await there.call("ada")).toBe("You are ada.");
  });

  test("a token is refreshed before it ends, also after a replica died while refreshing", async () => {
    const { wiki, here, connect } = await newTeam();
    await connect("ada");
    await here.authorizations.claimRefresh(await here.authorizations.find("ada", "wiki"), 150);
    vi.setSystemTime(Date.now() + 3590_000);
    onTestFinished(() => vi.useRealTimers());
    expect([await here.call("ada"), wiki.count("refresh_token")]).toEqual(["You are ada.", 1]);
  });

  test("Stop ends the wait for a refresh: the call is never made, and the new tokens are kept", async () => {
    const { wiki, here, connect } = await newTeam();
    await connect("ada");
    const there = await newReplica();
    await there.offered("ada");
    let answer = (_?: unknown) => {};
    wiki.beforeRefresh = new Promise((resolve) => {
      answer = resolve;
    });
    wiki.accessTokens.clear();
    const calls = [await here.start("ada", "echo"), await there.start("ada", "echo")];
    await expect.poll(() => wiki.count("refresh_token")).toBe(1);
    for (const call of calls) {
      call.stop();
      await expect(call.result).rejects.toThrow("Stopped");
    }
    answer();
    expect([await here.call("ada"), await there.call("ada")]).toEqual(["You are ada.", "You are ada."]);
    expect([wiki.count("ada echo"), wiki.count("refresh_token")]).toEqual([0, 1]);
  });

  test("Stop reaches the server although the token has run out during the call", async () => {
    const { wiki, here, connect } = await newTeam();
    await connect("ada");
    const call = await here.start("ada", "hang");
    await expect.poll(() => wiki.count("ada hang")).toBe(1);
    wiki.accessTokens.clear();
    call.stop();
    await expect.poll(() => wiki.count("ada notifications/cancelled")).toBe(1);
  });

  test("a lapsed grant, and one that lacks a scope, ask to connect again", async () => {
    const { wiki, here, connect, urlFor } = await newTeam();
    await connect("ben");
    const lacking = await here.call("ben", "publish").catch(String);
    expect([serverToConnect(lacking), await here.state("ben")]).toEqual(["wiki", "limited"]);
    expect(await here.call("ben")).toBe("You are ben.");
    expect(new URL(await urlFor("ben")).searchParams.get("scope")).toBe("read write");
    await connect("ben");
    expect([await here.call("ben", "publish"), await here.state("ben")]).toEqual(["You are ben.", "connected"]);

    wiki.accessTokens.clear();
    wiki.refreshTokens.clear();
    const lapsed = await here.call("ben").catch(String);
    expect([serverToConnect(lapsed), lapsed]).toEqual(["wiki", expect.stringContaining("has expired")]);
    expect([await here.state("ben"), await here.offered("ben")]).toEqual(["lapsed", []]);
    expect(["ben", "ada"].map(here.toolbox.mcp.lapsedFor)).toEqual([["wiki"], []]);
    await connect("ben");
    expect(await here.call("ben")).toBe("You are ben.");
  });

  test("a server that lists its tools to anyone asks at the first call that needs a sign-in", async () => {
    const { wiki, here, connect } = await newTeam();
    wiki.open = true;
    expect(await here.state("ben")).toBeUndefined();
    expect(serverToConnect(await here.call("ben").catch(String))).toBe("wiki");
    await connect("ben");
    expect([await here.call("ben"), await here.state("ada")]).toEqual(["You are ben.", "not-connected"]);
  });

  test("tokens go when the server's address changes, or it is removed", async () => {
    const { wiki, here, connect, signIn } = await newTeam();
    await connect("ben");
    const back = await signIn("ada");
    const { version } = await here.toolbox.mcp.draft("wiki");
    await here.toolbox.mcp.edit("wiki", { version, json: JSON.stringify({ wiki: { url: `${wiki.url}/mcp/v2` } }) });
    expect((await here.request("ada", "GET", back)).status).toBe(400);
    expect([await here.authorizations.heads(), await here.offered("ben")]).toEqual([[], []]);
    await connect("ben");
    await here.toolbox.mcp.remove("wiki");
    expect(await here.authorizations.heads()).toEqual([]);
  });

  test("a person's tokens and session go with them", async () => {
    const { wiki, here } = await newTeam({ timing: { refreshMs: 50 } });
    const { people } = await openAccounts({ settings: readSettings({ SAYWHEN_AUTH: "on" }), database, onError() {} });
    const add = (name) => people.add({ name, email: `${name}@example.test`, password: "a long enough phrase" });
    const [, { id }] = [await add("first"), await add("second")];
    const { json } = await here.request(id, "POST", "/api/mcp/wiki/connect");
    await here.request(id, "GET", await wiki.signIn(json.url, "ben"));
    expect(await here.call(id)).toBe("You are ben.");
    await people.remove(id, async () => {});
    expect(await here.authorizations.heads()).toEqual([]);
    await expect.poll(() => wiki.sessions.size).toBe(0);
  });

  test("an idle session closes, and its tools stay on offer without a query", async () => {
    const { wiki, here, connect } = await newTeam({ timing: { idleMs: 30, refreshMs: 600_000 } });
    for (const person of ["ben", "cy", "ada"]) await connect(person);
    const waiting = await here.start("ada", "ask");
    const question = await waiting.question();
    await expect.poll(() => [...wiki.sessions.values()]).toEqual(["ada"]);

    const reads = ["heads", "find"].map((method) => vi.spyOn(here.authorizations, method));
    const [bens, cys] = await Promise.all(["ben", "cy"].map((userId) => here.toolbox.tool("wiki__whoami", { userId })));
    expect(bens).toBe(cys);
    for (const read of reads) expect(read).not.toHaveBeenCalled();
    expect([wiki.sessions.size, await here.call("cy")]).toEqual([1, "You are cy."]);
    question.answer({});
    await waiting.result;
    await expect.poll(() => wiki.sessions.size).toBe(0);

    await here.toolbox.mcp.setToolsEnabled("wiki", { whoami: false });
    expect(await here.offered("ben")).not.toContain("wiki__whoami");
    await expect(begin(bens, {}, { userId: "ben" }).result).rejects.toThrow("switched off");
  });
});
