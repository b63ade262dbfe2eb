// No scheduler runs here: each test makes a schedule due, and takes the rounds itself.
import { eq, sql } from "drizzle-orm";
import { describe, expect, test, vi } from "vitest";
import type { OpenParts } from "../../lib/compose.ts";
import { revokeGrants } from "../../lib/db/revoke-grants.ts";
import { users } from "../../lib/db/schema/accounts.ts";
import { firings, schedules } from "../../lib/db/schema/schedules.ts";
import { FIRINGS_KEPT, MOST_SCHEDULES } from "../../lib/protocol/schedule-limits.ts";
import { tendSchedules } from "../../lib/schedules/scheduler.ts";
import { useTeam } from "../spending/support.ts";
import { DATABASES } from "../support/database.ts";
import { call, hang, refuse, say } from "../support/model-server.ts";

const YEARLY = "0 9 1 1 *";

describe.each(DATABASES)("%s", (kind) => {
  const team = useTeam(kind);
  const orm = () => team.parts.database.orm;
  const round = (parts: Pick<OpenParts, "database" | "agent"> = team.parts, hasAccounts = true) =>
    tendSchedules({ ...parts, onError: (_, error) => expect.unreachable(String(error)) }, hasAccounts);
  /** A replica that has claimed a firing, and reaches the database no more. */
  const dyingRound = () => {
    const prompt = () => Promise.reject(Object.assign(new Error("gone"), { code: "ECONNRESET" }));
    return round({ database: team.parts.database, agent: { chat: () => ({ prompt }) } as never });
  };

  async function scheduled(steps = [], fields = {}, limits?: object) {
    const person = await team.member(limits);
    const script = team.model.script(...steps);
    const { id } = await person.ok("POST", "/api/schedules", { text: script.tag, cron: YEARLY, ...fields });
    const path = `/api/schedules/${id}`;
    const read = () => person.ok("GET", path);
    const makeDue = (ago = "1 second") =>
      orm()
        .update(schedules)
        .set({ nextAt: sql`now() - ${ago}::interval` })
        .where(eq(schedules.id, id));
    // Not `now()` itself: the column rounds it to a millisecond, which may be one that has not come yet.
    const letTimePass = () =>
      orm()
        .update(firings)
        .set({ retryAt: sql`now() - interval '1 second'`, firedAt: sql`fired_at - interval '1 minute'` })
        .where(eq(firings.scheduleId, id));
    /** The latest firing, once it has this status and a round has seen that. */
    async function reaches(status: string) {
      await vi.waitFor(async () => expect((await read()).firings[0]?.status).toBe(status), { timeout: 10_000 });
      await round();
      return (await read()).firings[0];
    }
    const fire = async (status: string) => makeDue().then(() => round().then(() => reaches(status)));
    return { person, script, id, path, read, makeDue, letTimePass, reaches, fire };
  }

  test("wrong times are refused with what is wrong", async () => {
    const person = await team.member();
    const wrong: [object, RegExp][] = [
      [{ cron: "61 * * * *" }, /minute: 61/],
      [{ cron: "* * * * * *" }, /five fields.*has 6/],
      [{ cron: "2030-01-01T00:00:00" }, /five fields/],
      [{ cron: "Jan 1 2030 10:00 GMT" }, /colon/],
      [{ cron: "* * * * *\0" }, /cannot be read/],
      [{ cron: "" }, /has none/],
      [{ cron: "0 0 30 2 *" }, /never comes/],
      [{ cron: YEARLY, timeZone: "Mars/Olympus" }, /"timeZone" must be a time zone/],
      [{ at: Date.now() - 60_000 }, /has passed/],
      [{ at: Math.round(Date.now() / 1000) + 60 }, /milliseconds/],
      [{ cron: YEARLY, at: Date.now() + 60_000 }, /not both/],
      [{}, /Say when/],
      [{ cron: YEARLY, text: " " }, /"text" must be some text/],
    ];
    for (const [fields, words] of wrong) {
      const { status, json } = await person.request("POST", "/api/schedules", { text: "Hello", ...fields });
      expect([status, json.error.message]).toEqual([400, expect.stringMatching(words)]);
    }
    expect(await person.ok("GET", "/api/schedules")).toEqual({ schedules: [] });
  });

  test("a change keeps what it does not name, and a due firing too", async () => {
    const { person, path, makeDue } = await scheduled([], { timeZone: "Asia/Kathmandu", model: "main", maxCost: 2 });
    await makeDue();
    const edited = await person.ok("PATCH", path, { text: "New", cron: YEARLY, maxCost: null });
    expect(edited).toMatchObject({ text: "New", model: "main", timeZone: "Asia/Kathmandu" });
    expect([edited.maxCost, edited.next < Date.now()]).toEqual([undefined, true]);
    const at = Date.now() + 3_600_000;
    const once = await person.ok("PATCH", path, { at });
    expect([once.cron, once.next]).toEqual([undefined, at]);
    expect((await person.request("PATCH", path, { at: null })).status).toBe(400);
    expect((await person.ok("PATCH", path, { paused: true })).next).toBeUndefined();
    expect((await person.ok("PATCH", path, { paused: false })).next).toBe(at);
  });

  test("missed firings become one new chat, with the schedule's options", async () => {
    const options = { model: "main", allowedTools: ["fetch_url"], maxCost: 2 };
    const { person, script, read, makeDue, reaches } = await scheduled([say("Report.")], options);
    await makeDue("3 years");
    await round();
    const { chatId } = await reaches("completed");
    const chat = await person.ok("GET", `/api/chat/${chatId}`);
    expect(chat.options).toMatchObject(options);
    expect(JSON.stringify(chat.messages.at(-1))).toContain("Report.");
    const { next, firings } = await read();
    expect([script.requests.length, firings.length, next > Date.now()]).toEqual([1, 1, true]);
    await person.ok("DELETE", `/api/chats/${chatId}`);
    expect((await read()).firings).toMatchObject([{ chatId, chatDeleted: true, status: "completed" }]);
  });

  test("rounds at the same time, on any replica, fire each schedule once", async () => {
    const replicas = [team.parts, kind === "server" ? await team.replica() : team.parts];
    const all = await Promise.all(Array.from({ length: 6 }, () => scheduled()));
    for (const each of all.slice(3)) await each.makeDue();
    await dyingRound();
    for (const each of all.slice(3)) await each.letTimePass();
    for (const each of all.slice(0, 3)) await each.makeDue();
    await Promise.all([...replicas, ...replicas].map((replica) => round(replica)));
    for (const { person, script, read, reaches } of all) {
      await reaches("completed");
      const { chats } = await person.ok("GET", "/api/chats");
      expect([script.requests.length, (await read()).firings.length, chats.length]).toEqual([1, 1, 1]);
    }
  });

  test("a replica that froze after its claim starts no second run when it wakes", async () => {
    const { script, read, makeDue, letTimePass, reaches } = await scheduled();
    let wake = () => {};
    const woken = new Promise<void>((resolve) => (wake = resolve));
    const { database, agent } = team.parts;
    const chat = (id, userId) => ({ prompt: (input) => woken.then(() => agent.chat(id, userId).prompt(input)) });
    await makeDue();
    const frozen = round({ database, agent: { chat } as never });
    await reaches("starting");
    await letTimePass();
    await round();
    await reaches("completed");
    wake();
    await frozen;
    expect(script.requests).toHaveLength(1);
    expect((await read()).firings).toMatchObject([{ status: "completed" }]);
  });

  test("it waits for an approval, and the next firing waits until that run has been stopped", async () => {
    const { person, path, read, makeDue, letTimePass, reaches, fire } = await scheduled([
      call(["fetch_url", { url: "http://127.0.0.1/" }]),
    ]);
    const { chatId } = await fire("blocked");
    expect((await person.ok("GET", "/api/waiting")).waiting).toMatchObject([{ chatId, tool: "fetch_url" }]);
    await Promise.all([makeDue(), letTimePass()]);
    await round();
    expect((await person.request("POST", `${path}/run`)).status).toBe(409);
    expect((await read()).firings).toHaveLength(1);
    await person.ok("POST", "/api/stop");
    await round();
    await round();
    await reaches("completed");
    expect((await read()).firings).toMatchObject([{}, { chatId, status: "cancelled", reason: "user" }]);
  });

  test("three failures running pause it, and a success in between starts the count again", async () => {
    const failure = refuse(400, "No such model.");
    const { person, path, read, fire } = await scheduled([failure, say("Fine."), failure, failure, failure, failure]);
    for (const status of ["failed", "completed", "failed", "failed"]) await fire(status);
    expect((await read()).paused).toBe(false);
    expect((await fire("failed")).error).toContain("No such model.");
    expect(await read()).toMatchObject({ paused: true, pausedBy: "failures" });
    await person.ok("PATCH", path, { paused: false });
    await fire("failed");
    expect((await read()).paused).toBe(false);
  });

  test("without its provider or its budget, a firing fails with that reason", async () => {
    const unconnected = await scheduled([], { provider: "gone", model: "old" });
    expect((await unconnected.fire("failed")).error).toContain("The provider of old is not connected");
    const { person, script, fire } = await scheduled([], {}, { monthlyBudget: 0 });
    const { chatId, error } = await fire("failed");
    expect([error, script.requests]).toEqual([expect.stringMatching(/budget/), []]);
    expect((await person.ok("GET", `/api/chat/${chatId}`)).messages).toMatchObject([
      { role: "user", parts: [{ text: script.tag }] },
      { metadata: { status: "failed", error } },
    ]);
    expect((await person.ok("GET", "/api/chats")).chats).toMatchObject([{ id: chatId, title: script.tag }]);
    await team.admin.ok("PATCH", `/api/users/${person.id}`, { monthlyBudget: null });
    const { messages } = await person.ok("GET", `/api/chat/${chatId}`);
    const again = { id: chatId, trigger: "regenerate-message", messages: messages.slice(0, 1) };
    expect([(await person.request("POST", "/api/chat", again)).status, script.requests.length]).toEqual([200, 1]);
  });

  test("it fires in its project, with that one's options beneath its own, and fails once the project is gone", async () => {
    const { person, script, path, read, fire } = await scheduled([], { maxCost: 2 });
    const project = await person.ok("POST", "/api/projects", {
      name: "Tides",
      instructions: "Use fathoms.",
      maxCost: 9,
      temperature: 1,
    });
    expect(
      (await team.admin.request("POST", "/api/schedules", { text: "Hi", cron: YEARLY, projectId: project.id })).status,
    ).toBe(404);
    await person.ok("PATCH", path, { projectId: project.id });
    const chat = await person.ok("GET", `/api/chat/${(await fire("completed")).chatId}`);
    expect(chat).toMatchObject({ projectId: project.id, options: { maxCost: 2, temperature: 1 } });
    expect(JSON.stringify(script.requests[0].body)).toContain("Use fathoms.");
    await person.ok("DELETE", `/api/projects/${project.id}`);
    expect((await fire("failed")).error).toContain("no such project");
    expect([(await read()).projectId, script.requests.length]).toEqual([project.id, 1]);
  });

  test("an import brings schedules once, paused and with no tool allowed", async () => {
    const { person, script } = await scheduled([], { timeZone: "Asia/Kathmandu", maxCost: 2, allowedTools: ["shell"] });
    const exported = await person.ok("GET", "/api/export");
    exported.schedules.push({ ...exported.schedules[0], cron: "61 * * * *" });
    const other = await team.member();
    const { report } = JSON.parse((await other.request("POST", "/api/import", exported)).text);
    expect([report.schedules, report.leftOut.map(({ what }) => what)]).toEqual([
      1,
      [expect.stringContaining("without asking"), "Schedules that could not be read"],
    ]);
    await other.ok("POST", "/api/import", exported);
    const plan = { text: script.tag, cron: YEARLY, timeZone: "Asia/Kathmandu", maxCost: 2 };
    expect((await other.ok("GET", "/api/schedules")).schedules).toEqual([
      { ...plan, id: expect.any(String), paused: true, pausedBy: "import", firings: [] },
    ]);
  });

  test("Run now twice makes one firing, and leaves the next time alone", async () => {
    const { person, script, path, read, reaches } = await scheduled();
    const { next } = await read();
    await Promise.all([person.ok("POST", `${path}/run`), person.ok("POST", `${path}/run`)]);
    await reaches("completed");
    expect([await read(), script.requests.length]).toMatchObject([{ next, firings: [{}] }, 1]);
  });

  test("pausing or deleting drops a firing that has not started, and no run that has", async () => {
    const [paused, deleted, running] = [await scheduled(), await scheduled(), await scheduled([hang("So far")])];
    await running.fire("running");
    await Promise.all([paused.makeDue(), deleted.makeDue()]);
    await dyingRound();
    await paused.person.ok("PATCH", paused.path, { paused: true });
    for (const { person, path } of [deleted, running]) await person.ok("DELETE", path);
    await paused.letTimePass();
    await round();
    expect((await paused.read()).firings).toEqual([]);
    expect(await running.person.ok("POST", "/api/stop")).toEqual({ stopped: 1 });
  });

  test("nothing fires while its owner is suspended, or accounts are off", async () => {
    const { person, read, makeDue, reaches } = await scheduled();
    await makeDue();
    await round(team.parts, false);
    await orm().update(users).set({ suspended: true }).where(eq(users.id, person.id));
    await round();
    expect((await read()).firings).toEqual([]);
    await orm().update(users).set({ suspended: false }).where(eq(users.id, person.id));
    await round();
    await reaches("completed");
  });

  test("a suspension pauses schedules until their owner resumes them, also one that was about to start", async () => {
    const [yearly, once] = [await scheduled(), await scheduled([], { cron: null, at: Date.now() - 1000 })];
    await dyingRound();
    for (const { person, read } of [yearly, once]) {
      for (const suspended of [true, false]) await team.admin.ok("PATCH", `/api/users/${person.id}`, { suspended });
      expect(await read()).toMatchObject({ paused: true, pausedBy: "suspension", firings: [] });
    }
    await once.person.ok("PATCH", once.path, { paused: false });
    await round();
    await once.reaches("completed");
  });

  test("a single time that came during a pause fires on Resume, and only once", async () => {
    const { person, id, path, script, reaches } = await scheduled([], { cron: null, at: Date.now(), paused: true });
    await orm().update(schedules).set({ at: sql`now() - interval '1 day'` }).where(eq(schedules.id, id));
    await round();
    expect((await person.ok("PATCH", path, { paused: false })).firings).toEqual([]);
    await round();
    await reaches("completed");
    await person.ok("PATCH", path, { paused: true });
    expect([(await person.ok("PATCH", path, { paused: false })).next, script.requests.length]).toEqual([undefined, 1]);
  });

  test("a tool that is replaced is no longer allowed", async () => {
    const { read } = await scheduled([], { allowedTools: ["notes__publish", "fetch_url"] });
    await revokeGrants(team.parts.database, (tool) => tool.startsWith("notes__"));
    expect((await read()).allowedTools).toEqual(["fetch_url"]);
  });

  test("only the last firings are kept", async () => {
    const { id, read, fire } = await scheduled();
    const past = {
      scheduleId: id,
      firedAt: new Date(0),
      retryAt: new Date(0),
      outcome: { status: "completed" as const },
    };
    await orm()
      .insert(firings)
      .values(Array.from({ length: FIRINGS_KEPT }, (_, n) => ({ ...past, id: `${id}-${n}` })));
    expect((await fire("completed")).at).toBeGreaterThan(0);
    expect((await read()).firings).toHaveLength(FIRINGS_KEPT);
  });

  test("the limit on a person's schedules is exact, and they go with the person", async () => {
    const person = await team.member();
    const row = { userId: person.id, text: "Hello", cron: YEARLY, timeZone: "UTC" };
    await orm()
      .insert(schedules)
      .values(Array.from({ length: MOST_SCHEDULES - 1 }, (_, n) => ({ ...row, id: `${person.id}-${n}` })));
    const add = () => person.request("POST", "/api/schedules", { text: "Hello", cron: YEARLY });
    expect((await Promise.all([add(), add(), add()])).map(({ status }) => status).sort()).toEqual([200, 409, 409]);
    await team.admin.ok("DELETE", `/api/users/${person.id}`);
    expect(await orm().$count(schedules, eq(schedules.userId, person.id))).toBe(0);
  });
});
