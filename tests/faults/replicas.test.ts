// Two processes of the built app on one PostgreSQL server.
import { describe, expect, test } from "vitest";
import { labTool } from "../support/mcp-lab.ts";
import { call, count, hang } from "../support/model-server.ts";
import { hasProgram } from "../support/other-programs.ts";
import { hasPostgres } from "../support/postgres.ts";
import { endingOf, textOf, View } from "../support/view.ts";
import { behindPooler, goesOn, health, lastAnswer, newLab, sees, send, storedAs, useServers } from "./support.ts";

describe.runIf(hasPostgres)("replicas", () => {
  const servers = useServers();
  const SHORT_LEASE = { SAYWHEN_LEASE_SECONDS: "3" };

  test("that start together on an empty database share its secret, and so their sessions", async () => {
    const [one, other] = await servers.replicas({
      DATABASE_URL: await servers.postgres.newDatabase(),
      SAYWHEN_AUTH: "on",
    });
    const account = { name: "Admin", email: "admin@example.test", password: "correct horse battery" };
    const signedUp = await one.request("POST", "/api/auth/sign-up/email", account, { headers: { origin: one.url } });
    const cookies = signedUp.headers.getSetCookie().map((line) => line.split(";")[0]);
    const me = await other.request("GET", "/api/me", undefined, { headers: { cookie: cookies.join("; ") } });
    expect(me.json.user).toMatchObject({ name: "Admin", admin: true });
  });

  test("a replica that thaws after its lease has expired writes nothing, and serves again", async () => {
    const lab = await newLab();
    const env = { DATABASE_URL: await servers.postgres.newDatabase(), SAYWHEN_MCP_CONFIG: lab.configFile };
    const [owner, other] = await servers.replicas({ ...env, ...SHORT_LEASE });
    const script = servers.model.script(hang("Seen. "));
    const view = send(owner, script);
    await sees(view, "Seen.");
    owner.freeze();
    script.requests[0]!.text("Never stored.");
    call([labTool("write"), {}])(script.requests[0]!);
    const verdict = await storedAs(other, script, "failed: lost");
    await goesOn(other, script);
    const transcript = async () => (await other.request("GET", `/api/chat/${script.tag}`)).json.messages;
    const before = await transcript();

    owner.thaw();
    await view.ended;
    expect([view.text, textOf(verdict), endingOf(view.receipt)]).toEqual(["Seen. ", "Seen. ", "failed: lost"]);
    expect(await transcript()).toEqual(before);
    await goesOn(owner, script);
    expect(lab.calls()).toEqual([]);
  });

  test("in an outage every run gives up, also a silent one, and all recovers with the database", async () => {
    const [app, other] = await servers.replicas({ DATABASE_URL: await servers.postgres.newDatabase(), ...SHORT_LEASE });
    const scripts = [servers.model.script(count()), servers.model.script(hang("1 2 3 "))];
    const views = scripts.map((script) => send(app, script));
    for (const view of views) await sees(view, "3 ");

    await servers.postgres.crash();
    try {
      await Promise.all(scripts.map(({ requests }) => requests[0]!.closed));
      await Promise.all(views.map(({ ended }) => ended));
      expect(views.map(({ receipt }) => endingOf(receipt))).toEqual(["failed: lost", "failed: lost"]);
      const refused = await other.request("POST", "/api/run", { text: "Anyone there?" });
      expect([await health(app), refused.status, servers.model.untagged.requests]).toEqual([503, 503, []]);
    } finally {
      await servers.postgres.start();
    }

    for (const each of [app, other]) await expect.poll(() => health(each)).toBe(200);
    for (const [index, script] of scripts.entries()) {
      expect(textOf(await storedAs(other, script, "failed: lost"))).toContain(views[index]!.text);
      await goesOn(app, script);
    }
  });

  test.runIf(hasProgram("pgbouncer"))(
    "behind PgBouncer in transaction mode, a steer and Stop still cross",
    async () => {
      const url = await behindPooler(await servers.postgres.newDatabase());
      // With this lease no renewal comes in time, and a silent model causes no write: only the poll can carry word.
      const [owner, other] = await servers.replicas({ DATABASE_URL: url, SAYWHEN_LEASE_SECONDS: "3000" });
      const script = servers.model.script(hang("Thinking "));
      const view = send(owner, script);
      await sees(view, "Thinking");
      const watcher = new View(`${other.url}/api/chat/${script.tag}/stream`);
      await sees(watcher, "Thinking");
      await other.request("POST", `/api/chat/${script.tag}/steer`, { text: "Faster." });
      await expect.poll(() => view.receipt?.steers).toHaveLength(1);

      const stopped = await other.request("POST", `/api/chat/${script.tag}/stop`, {});
      await Promise.all([script.requests[0]!.closed, view.ended, watcher.ended]);
      expect(endingOf(stopped.json)).toBe("cancelled: user");
      const stored = (await lastAnswer(owner, script))?.metadata;
      expect([view.receipt, watcher.receipt, stored]).toEqual([stopped.json, stopped.json, stopped.json]);
      await Promise.all([owner, other, owner, other].map((app) => goesOn(app, servers.model.script(count(20, 1)))));
      expect([...owner.log(), ...other.log()].filter(({ level }) => level !== "info")).toEqual([]);
    },
  );
});
