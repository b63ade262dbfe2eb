import { sql } from "drizzle-orm";
import { describe, expect, test } from "vitest";
import { endingOf, outcomesOf, Reader, type Tap, type TestChat, textOf, useRig } from "../support/agent-rig.ts";
import { call, count, hang, say } from "../support/model-server.ts";
import { hasPostgres } from "../support/postgres.ts";

const outage = () => Object.assign(new Error("The connection was reset."), { code: "ECONNRESET" });

/** A way to the database that a test can hold up, as if the process were frozen, or cut. */
function line() {
  let thaw = () => {};
  let held: Promise<void> | undefined;
  const state = {
    isCut: false,
    refused: 0,
    freeze() {
      held = new Promise((resolve) => {
        thaw = resolve;
      });
    },
    thaw: () => thaw(),
    tap: (async (_statement, _parameters, run) => {
      await held;
      if (!state.isCut) return run();
      state.refused++;
      throw outage();
    }) as Tap,
  };
  return state;
}

describe.runIf(hasPostgres)("replicas on one server", () => {
  const rig = useRig("server");
  const elsewhere = (chat: TestChat) => rig.newAgent().chat(chat.id, "user");
  const expireLease = (chat: TestChat) =>
    rig.database.orm.execute(sql`update runs set lease_until = now() - interval '1 second' where chat_id = ${chat.id}`);

  test.each([true, false])("one watches, steers and stops another's run (wake-ups arrive: %s)", async (hears) => {
    const chat = rig.chat(count());
    chat.agent = rig.newAgent({}, undefined, hears ? rig.database : { ...rig.database, listen() {} });
    const other = elsewhere(chat);
    const reader = await chat.begin();
    await reader.sees("3 ");
    const watcher = new Reader(chat, (await other.watch())!);
    await watcher.sees("20 ");
    await other.steer("Slower.");
    await reader.sees("Slower.");
    const receipt = await other.stop(reader.runId);
    await chat.script.requests[0]!.closed;
    expect([endingOf(receipt), await reader.end(), await watcher.end()]).toEqual(["cancelled: user", receipt, receipt]);
  });

  test("one answers the question of a call that another holds, and its leaving cancels the run", async () => {
    const chat = rig.chat(call(["write", { label: "a", mode: "ask" }]), hang("Thanks"));
    await chat.send();
    chat.agent = rig.newAgent();
    const tab = new AbortController();
    const reader = await chat.answer(0, { output: "yes" }, { signal: tab.signal, abortMeans: "disconnected" });
    await reader.sees("Thanks");
    tab.abort();
    await chat.script.requests[1]!.closed;
    expect([endingOf(await reader.end()), chat.calls[0]]).toEqual(["cancelled: disconnected", "start a"]);
  });

  test("a client's leaving reaches another's run once its own replica has the database back", async () => {
    const chat = rig.chat(call(["write", { label: "a", mode: "ask" }]), hang("Thanks"));
    await chat.send();
    const answerer = line();
    chat.agent = rig.newAgent({}, answerer.tap);
    const tab = new AbortController();
    const reader = await chat.answer(0, { output: "yes" }, { signal: tab.signal, abortMeans: "disconnected" });
    await reader.sees("Thanks");
    answerer.isCut = true;
    tab.abort();
    await expect.poll(() => answerer.refused).toBeGreaterThan(2);
    answerer.isCut = false;
    await chat.script.requests[1]!.closed;
    expect(endingOf(await reader.end())).toBe("cancelled: disconnected");
  });

  test("an owner that wakes after its lease changes nothing, and starts no call", async () => {
    const owner = line();
    const chat = await rig.ownChat({}, owner.tap, hang("Seen. "));
    const reader = await chat.begin();
    await reader.sees("Seen.");
    owner.freeze();
    await expireLease(chat);
    const verdict = (await elsewhere(chat).transcript()).messages[1]!;
    expect([endingOf(verdict.metadata!), textOf(verdict)]).toEqual(["failed: lost", "Seen. "]);
    chat.script.requests[0]!.text("Never stored.");
    call(["write", { label: "a" }])(chat.script.requests[0]!);
    owner.thaw();
    await reader.end();
    expect([await chat.last(), chat.calls]).toEqual([verdict, []]);
  });

  test("Stop does not wait for an owner that is frozen", async () => {
    const owner = line();
    const chat = await rig.ownChat(
      {},
      owner.tap,
      call(["write", { label: "a", mode: "hold" }], ["write", { label: "b" }]),
    );
    const reader = await chat.begin();
    await reader.sees("working on a");
    owner.freeze();
    const receipt = await elsewhere(chat).stop();
    expect([endingOf(receipt), outcomesOf(receipt)]).toEqual(["cancelled: user", ["interrupted", "not-started"]]);
    owner.thaw();
    await chat.saw("cancel a");
    expect(await reader.end()).toEqual(receipt);
  });

  test("a run that can store nothing for a lease closes its model's connection, and keeps what was seen", async () => {
    const owner = line();
    const chat = await rig.ownChat({ SAYWHEN_LEASE_SECONDS: "2" }, owner.tap, count());
    const reader = await chat.begin();
    await reader.sees("3 ");
    owner.isCut = true;
    await chat.script.requests[0]!.closed;
    await reader.finished;
    expect(endingOf(reader.message!.metadata!)).toBe("failed: lost");
    expect(reader.message!.metadata).not.toHaveProperty("endedAt");
    owner.isCut = false;
    await expect.poll(async () => endingOf((await chat.last()).metadata!)).toBe("failed: lost");
    expect(textOf(await chat.last())).toBe(textOf(reader.message));
    await chat.goesOn();
  });

  test("a write whose acknowledgement is lost counts once", async () => {
    const seen = new Set<string>();
    const losesFirstReply: Tap = async (statement, parameters, run) => {
      const rows = await run();
      const write = parameters.join();
      if (!/update runs set length|insert into deltas/.test(statement) || seen.has(write)) return rows;
      seen.add(write);
      throw outage();
    };
    const chat = await rig.ownChat({}, losesFirstReply, call(["write", { label: "a" }]), say("Once."));
    const reader = await chat.begin();
    expect([endingOf(await reader.end()), textOf(reader.message), chat.calls]).toEqual([
      "completed",
      "Once.",
      ["start a", "effect a"],
    ]);
    expect([seen.size > 5, chat.script.requests.length]).toEqual([true, 2]);
  });

  test("the limit on a user's runs counts those of all replicas", async () => {
    const first = rig.chat(hang("Busy"));
    const reader = await first.begin();
    const second = await rig.ownChat({ SAYWHEN_MAX_RUNS_PER_USER: "1" }, undefined);
    await expect(second.begin()).rejects.toMatchObject({ code: "rate-limited" });
    await first.commands.stop();
    await reader.end();
    await second.goesOn();
  });

  test("idle watchers on another replica cost one query between them, and all hear the news", async () => {
    const statements: string[] = [];
    const replica = rig.newAgent({}, (statement, _, run) => {
      statements.push(statement);
      return run();
    });
    const chats = [rig.chat(hang("Idle")), rig.chat(hang("Idle"))];
    for (const chat of chats) await (await chat.begin()).sees("Idle");
    const watch = async (chat: TestChat) => new Reader(chat, (await replica.chat(chat.id, "user").watch())!);
    const watchers = await Promise.all([...chats, ...chats, ...chats].map(watch));
    const asked = (words: string) => statements.filter((statement) => statement.includes(words)).length;
    await expect.poll(() => asked("concat_ws")).toBeGreaterThan(4);
    expect(asked("e.seq >=")).toBe(2);
    for (const chat of chats) chat.script.requests[0]!.text(" no more");
    await Promise.all(watchers.map((watcher) => watcher.sees("no more")));
    for (const chat of chats) await chat.commands.stop();
    for (const watcher of watchers) expect(endingOf(await watcher.end())).toBe("cancelled: user");
  });
});
