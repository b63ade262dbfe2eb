import { eq, sql } from "drizzle-orm";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { sessions } from "../../lib/db/schema/accounts.ts";
import { pushDevices } from "../../lib/db/schema/push.ts";
import { schedules } from "../../lib/db/schema/schedules.ts";
import { MOST_DEVICES } from "../../lib/protocol/push-limits.ts";
import { DATABASES } from "../support/database.ts";
import { call, hang, refuse, say } from "../support/model-server.ts";
import { newSubscription } from "../support/push-service.ts";
import { eventually, usePushes } from "./support.ts";

// These tests say when a push's wait is over. e2e/push.spec.ts lets a real one pass.
vi.mock("../../lib/protocol/push-limits.ts", async (original) => ({ ...(await original()), GRACE_MS: 3_600_000 }));

const ask = (question: string): [string, object] => ["ask_user", { question }];
const bodies = ({ got }: { got: { body: string }[] }) => got.map(({ body }) => body);

describe.each(DATABASES)("%s", (kind) => {
  const rig = usePushes(kind);

  test("an ending reaches its person's devices, with chat text only where they chose it", async () => {
    const [ada, bob] = [await rig.browser(), await rig.browser()];
    const [plain, wordy, bobs] = [await ada.subscribe(), await ada.subscribe(), await bob.subscribe()];
    await ada.ok("PATCH", wordy.url, { showsText: true });
    const script = rig.model.script(say(`Lanterns\n\0${"🏮".repeat(5000)}`));
    await ada.run(script);
    await ada.ok("PATCH", `/api/chats/${script.tag}`, { title: "Harbour" });
    await rig.send(1);
    const link = { path: `/chat/${script.tag}`, tag: `chat ${script.tag}` };
    expect(plain.got).toEqual([{ title: "Saywhen", body: "An answer is ready", ...link }]);
    const body = expect.stringMatching(/^An answer is ready: Lanterns .🏮+…$/u);
    expect(wordy.got).toEqual([{ title: "Harbour", body, ...link }]);
    expect(bobs.got).toEqual([]);
  });

  test("a failure is told of, but not the person's Stop, what they watched, or a deleted chat", async () => {
    const [ada, bob] = [await rig.browser(), await rig.browser()];
    const [inbox] = [await ada.subscribe(), await bob.subscribe()];
    const [stopped, failed] = [rig.model.script(hang("On")), rig.model.script(refuse(400, "No such thing"))];
    const [watched, deleted] = [rig.model.script(), rig.model.script()];
    const running = ada.run(stopped);
    await stopped.arrived();
    await ada.ok("POST", "/api/stop");
    await Promise.all([running, ...[failed, watched, deleted].map(ada.run)]);
    await rig.pending(3);
    await ada.ok("GET", `/api/active?watching=${watched.tag}`);
    await bob.ok("GET", `/api/active?watching=${failed.tag}`);
    await ada.ok("DELETE", `/api/chats/${deleted.tag}`);
    await rig.send(1);
    expect(inbox.got).toMatchObject([{ body: "An answer failed", path: `/chat/${failed.tag}` }]);
  });

  test("a sub-agent's question is told of once, while its sibling still works, and leads to its card", async () => {
    const ada = await rig.browser();
    const inbox = await ada.subscribe({ showsText: true });
    const deep = rig.model.script(call(["delegate", { task: rig.model.script(call(ask("Tea?"))).tag }]));
    const sibling = rig.model.script(hang("Working"));
    const top = rig.model.script(call(["delegate", { task: deep.tag }], ["delegate", { task: sibling.tag }]));
    const blocked = ada.run(top);
    await rig.send(1);
    const [{ callId }] = (await ada.ok("GET", "/api/waiting")).waiting;
    const path = `/chat/${top.tag}?call=${callId}`;
    expect(inbox.got).toMatchObject([{ body: "A question needs your answer: Tea?", path }]);

    (await sibling.arrived()).finish();
    expect((await blocked).status).toBe("blocked");
    await ada.run(rig.model.script(say("Other")));
    await rig.send(1);
    expect(bodies(inbox).slice(1)).toEqual(["An answer is ready: Other"]);
  });

  test("questions that come together are one push, and those answered in time are none", async () => {
    const ada = await rig.browser();
    const inbox = await ada.subscribe({ showsText: true });
    const script = rig.model.script(call(ask("Tea?"), ask("Milk?"), ask("Sugar?")));
    const { calls } = await ada.run(script);
    await ada.request("POST", `/api/chat/${script.tag}/answer`, { callId: calls[0].id, answer: { output: "Yes" } });
    await rig.send(3);
    expect(bodies(inbox)).toEqual(["A question needs your answer: Milk?"]);
  });

  test("a schedule's run is told of, and so is a firing that could not start", async () => {
    const ada = await rig.browser();
    const inbox = await ada.subscribe();
    const { id: projectId } = await ada.ok("POST", "/api/projects", { name: "Harbour" });
    const schedule = { text: rig.model.script().tag, cron: "0 9 1 1 *" };
    await ada.ok("POST", "/api/schedules", schedule);
    const { id } = await ada.ok("POST", "/api/schedules", { ...schedule, projectId });
    await ada.ok("DELETE", `/api/projects/${projectId}`);
    await rig.parts.database.orm.update(schedules).set({ nextAt: sql`now() - interval '1 second'` });
    await eventually(() => expect(inbox.got).toHaveLength(1));
    await rig.send(1);
    expect(inbox.got).toMatchObject([
      { title: "Saywhen", body: "A schedule could not start", path: "/schedules", tag: `schedule ${id}` },
      { body: "An answer is ready" },
    ]);
  });

  test("a dead subscription is removed, a failing one kept, and a hanging one holds up nothing", async () => {
    const ada = await rig.browser();
    const inboxes = [];
    for (const status of ["hang", 404, 410, 500, 307, 201] as const)
      inboxes.push(Object.assign(await ada.subscribe({ name: String(status) }), { status }));
    await ada.run(rig.model.script());
    rig.errors.length = 0;
    const closing = new AbortController();
    const sending = rig.send(1, undefined, closing.signal);
    await eventually(async () => {
      const { devices } = await ada.ok("GET", "/api/push");
      expect(devices.map(({ name }) => name)).toEqual(["hang", "500", "307", "201"]);
      expect(inboxes.map(({ got }) => got.length)).toEqual([1, 1, 1, 1, 1, 1]);
      expect(rig.errors.toSorted()).toEqual([expect.stringMatching(/status 307/), expect.stringMatching(/status 500/)]);
    });
    closing.abort();
    await sending;
    expect((await ada.request("POST", `${inboxes[3].url}/test`)).text).toContain("answered with status 500");
    inboxes[3].status = 410;
    expect((await ada.request("POST", `${inboxes[3].url}/test`)).text).toContain("ended this subscription");
  });

  test("signing out, a lapsed session, suspension and removal end a device's pushes", async () => {
    const { database, accounts } = rig.parts;
    const ada = await rig.browser();
    const [left, lapsed] = [await rig.browser(ada.email), await rig.browser(ada.email)];
    const inboxes = [await ada.subscribe(), await left.subscribe(), await lapsed.subscribe({ name: "Old" })];
    await left.ok("POST", "/api/auth/sign-out", {});
    const [old] = await database.orm.select().from(pushDevices).where(eq(pushDevices.name, "Old"));
    await database.orm
      .update(sessions)
      .set({ expiresAt: new Date(0) })
      .where(eq(sessions.id, old!.sessionId!));
    await ada.run(rig.model.script());
    await rig.send(1);
    await ada.run(rig.model.script());
    await accounts.people.change(ada.id, { suspended: true });
    await rig.send(1);
    expect(inboxes.map(({ got }) => got.length)).toEqual([1, 0, 0]);
    await accounts.people.remove(ada.id, async () => {});
    expect(await database.orm.$count(pushDevices, eq(pushDevices.userId, ada.id))).toBe(0);
  });

  test("a subscription that cannot be used is refused with the cause", async () => {
    const ada = await rig.browser();
    const { json } = newSubscription(rig.service.origin);
    const { port } = new URL(rig.model.url);
    const wrong: [object, RegExp][] = [
      [{ endpoint: `https://127.0.0.1:${port}/` }, /private or loopback.*SAYWHEN_FETCH_ALLOWED_HOSTS/],
      [{ endpoint: `https://localhost:${port}/` }, /private or loopback/],
      [{ endpoint: json.endpoint.replace("//", "//ada:secret@") }, /user name or password/],
      [{ endpoint: "data:,x" }, /Only http and https/],
      [{ endpoint: "nowhere" }, /must be an address/],
      [{ endpoint: json.endpoint + "é".repeat(500) }, /at most 2000/],
      [{ keys: { ...json.keys, p256dh: `BA${"A".repeat(85)}` } }, /P-256/],
      [{ keys: { ...json.keys, auth: "AAAA" } }, /16 bytes/],
    ];
    for (const [fields, words] of wrong) {
      const reply = await ada.request("POST", "/api/push", { ...json, ...fields });
      expect([reply.status, reply.text]).toEqual([400, expect.stringMatching(words)]);
    }
    const { key } = await ada.ok("POST", "/api/keys", { name: "Script" });
    expect((await ada.with({ authorization: `Bearer ${key}` }).request("POST", "/api/push", json)).status).toBe(403);
  });

  test("the address is checked again when it is connected to", async () => {
    const ada = await rig.browser();
    const inbox = await ada.subscribe();
    // The same service, under a name that is not allowed.
    const endpoint = inbox.json.endpoint.replace("127.0.0.1", "localhost");
    await rig.parts.database.orm.update(pushDevices).set({ endpoint }).where(eq(pushDevices.userId, ada.id));
    expect((await ada.request("POST", `${inbox.url}/test`)).text).toContain("private or loopback");
  });

  test("the limit on devices is exact, and the same one can subscribe again", async () => {
    const ada = await rig.browser();
    const add = (json: object) => ada.request("POST", "/api/push", json);
    const all = Array.from({ length: MOST_DEVICES + 2 }, () => newSubscription(rig.service.origin).json);
    const replies = await Promise.all(all.map(add));
    expect(replies.filter(({ text }) => text.includes("the limit"))).toHaveLength(2);
    const first = replies.findIndex(({ status }) => status === 200);
    expect((await add(all[first]!)).text).toBe(replies[first]!.text);
  });

  test.runIf(kind === "server")("replicas share their keys, what was seen, and one push for each ending", async () => {
    const ada = await rig.browser();
    const inbox = await ada.subscribe();
    const [other, leaving] = [await rig.replica(), await rig.replica()];
    onTestFinished(other.close);
    const [watched, cut] = [rig.model.script(), rig.model.script(hang("On"))];
    await ada.run(watched);
    await rig.pending(1);
    await ada.at(other).ok("GET", `/api/active?watching=${watched.tag}`);
    const running = ada.at(leaving).run(cut);
    await cut.arrived();
    await Promise.all([leaving.close(), running]);
    await rig.send(1, [other, rig.parts]);
    await ada.at(other).ok("POST", `${inbox.url}/test`);
    expect(bodies(inbox)).toEqual([
      "An answer was stopped before it was finished",
      "Notifications work on this device",
    ]);
  });
});

describe("with AUTH_SECRET", () => {
  const rig = usePushes("embedded");

  test("the key moves under a first one, and is made anew if that is lost", async () => {
    const ada = await rig.browser();
    const inbox = await ada.subscribe();
    const stored = () => rig.parts.documents.get<{ publicKey: string; sealed: string }>("push-keys");
    const generated = rig.parts.accounts;
    async function restart(secret: string) {
      await rig.parts.close();
      rig.parts = await rig.replica({ AUTH_SECRET: secret.repeat(40) });
      return rig.browser(ada.email);
    }
    await (await restart("a")).ok("POST", `${inbox.url}/test`);
    const { sealed } = (await stored())!;
    expect(() => generated.unseal(sealed)).toThrow();

    const again = await restart("b");
    expect((await again.ok("GET", "/api/push")).devices).toEqual([]);
    await again.ok("POST", `${(await again.subscribe()).url}/test`);
  });
});
