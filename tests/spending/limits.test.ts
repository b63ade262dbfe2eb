import { describe, expect, onTestFinished, test } from "vitest";
import { DATABASES } from "../support/database.ts";
import { count, hang } from "../support/model-server.ts";
import { endingOf } from "../support/view.ts";
import { useTeam, using } from "./support.ts";

const QUESTION: [string, object] = ["ask_user", { question: "Tea?" }];

describe.each(DATABASES)("%s", (kind) => {
  const team = useTeam(kind);

  test("streams that fit the budget each, and not together, are cut on every replica, and keep their text", async () => {
    const member = await team.member({ monthlyBudget: 1 });
    const there = kind === "server" ? member.at(await team.replica()) : member;
    const bystander = team.model.script(count());
    const standing = team.admin.run(bystander);
    const text = "word".repeat(600);
    const scripts = [team.model.script(hang(text)), team.model.script(hang(text))];
    const receipts = await Promise.all([member.run(scripts[0]), there.run(scripts[1])]);
    expect(receipts.map((receipt) => [endingOf(receipt), receipt.cost.usd])).toEqual(
      Array(2).fill(["cancelled: budget", 0.6]),
    );
    await Promise.all(scripts.map(({ requests }) => requests[0].closed));
    expect(JSON.stringify(await member.ok("GET", `/api/chat/${scripts[0].tag}`))).toContain(text);
    expect(await there.ok("GET", "/api/budget")).toMatchObject({ monthlyBudget: 1, spent: 1.2 });
    expect(bystander.requests[0].isOpen).toBe(true);
    await team.admin.ok("POST", `/api/chat/${bystander.tag}/stop`);
    await standing;
  });

  test("a first budget cuts a sub-agent's stream and its parent, and raising it frees them", async () => {
    const member = await team.member();
    const child = team.model.script(hang("Thinking it over"));
    const script = team.model.script(using({ completion_tokens: 100 }, ["delegate", { task: child.tag }]));
    const running = member.run(script);
    await expect.poll(async () => (await member.spent()).usd).toBe(0.104);
    await team.limit(member, { monthlyBudget: 0.1 });
    const receipt = await running;
    expect([endingOf(receipt), endingOf(receipt.calls[0].child)]).toEqual(Array(2).fill("cancelled: budget"));
    expect([receipt.cost.usd, (await member.try(script)).status]).toEqual([0.104, 402]);
    await team.limit(member, { monthlyBudget: 1 });
    expect(endingOf(await member.run(script))).toBe("completed");
  });

  test("a step that spends the rest is the run's last", async () => {
    const member = await team.member({ monthlyBudget: 1 });
    const script = team.model.script(using({ completion_tokens: 1000 }, ["list_files", {}]));
    expect([endingOf(await member.run(script)), script.requests.length]).toEqual(["cancelled: budget", 1]);
  });

  test("an answer that spends the rest is complete, and gets no title", async () => {
    await team.price("task", { input: 0, output: 0 });
    onTestFinished(() => team.admin.ok("DELETE", "/api/prices?model=task"));
    const [spender, saver] = [await team.member({ monthlyBudget: 1 }), await team.member({ monthlyBudget: 1 })];
    const [dear, cheap] = [team.model.script(using({ completion_tokens: 1000 })), team.model.script()];
    expect(endingOf(await spender.run(dear))).toBe("completed");
    await saver.run(cheap);
    await cheap.task.arrived();
    expect(dear.task.requests).toEqual([]);
  });

  test("over budget nothing is stored or sent, and a run that waits can be answered later", async () => {
    const member = await team.member();
    const [idle, fresh] = [team.model.script(), team.model.script()];
    for (let turn = 0; turn < 3; turn++) await member.run(idle);
    const blocked = team.model.script(using({}, QUESTION));
    const answer = { callId: (await member.run(blocked)).calls[0].id, answer: { output: "Yes" } };
    await team.limit(member, { monthlyBudget: 0 });
    const refusals = [
      await member.try(fresh),
      await member.try(blocked),
      await member.request("POST", `/api/chat/${blocked.tag}/answer`, answer),
      await member.request("POST", `/api/chat/${idle.tag}/compact`),
    ];
    expect(refusals.map(({ status, json }) => [status, json.error.code])).toEqual(Array(4).fill([402, "over-budget"]));
    expect(refusals[0].json.error.message).toMatch(/\$0\.00 .* renews on \w+ 1, /);
    expect([(await member.request("GET", `/api/chat/${fresh.tag}`)).status, fresh.requests]).toEqual([404, []]);
    await team.limit(member, { monthlyBudget: null });
    await member.ok("POST", `/api/chat/${blocked.tag}/answer`, answer);
    expect(JSON.stringify(blocked.requests[1].body)).toContain("Yes");
  });

  test("with a budget a model needs a price, and a summary does without a task model that has none", async () => {
    const member = await team.member({ monthlyBudget: 5 });
    const script = team.model.script();
    const refused = await member.try(script, { model: "unpriced" });
    expect([refused.status, refused.json.error.message]).toEqual([
      403,
      expect.stringContaining("unpriced has no price"),
    ]);
    await team.price("free", { input: 0, output: 0 });
    for (let turn = 0; turn < 3; turn++) await member.run(script, { model: "free" });
    await member.ok("POST", `/api/chat/${script.tag}/compact`);
    expect([script.requests.map(({ body }) => body.model), script.task.requests]).toEqual([Array(4).fill("free"), []]);
  });

  test("a member lists and uses only their models, and the first of them answers if they name none", async () => {
    const member = await team.member({ models: ["environment/task"] });
    expect(await member.ok("GET", "/api/models")).toMatchObject({
      default: { model: "task" },
      providers: [{ models: [{ id: "task" }] }],
    });
    const script = team.model.script();
    expect((await member.try(script, { model: "main" })).status).toBe(403);
    expect((await member.run(script)).model).toBe("task");
    await member.ok("PATCH", `/api/chats/${script.tag}`, { model: "main" });
    expect([(await member.try(script)).status, script.requests]).toEqual([403, []]);
  });

  test("a right that is taken away during a run ends it before its next step", async () => {
    const member = await team.member();
    const script = team.model.script(async (request) => {
      await team.limit(member, { models: [] });
      using({}, ["list_files", {}])(request);
    });
    expect(await member.run(script)).toMatchObject({
      status: "failed",
      error: expect.stringContaining("may not use main"),
    });
    expect(script.requests).toHaveLength(1);
  });

  test("the defaults are for members who have nothing of their own", async () => {
    const member = await team.member();
    await team.admin.ok("PATCH", "/api/limits", { monthlyBudget: 0 });
    onTestFinished(() => team.admin.ok("PATCH", "/api/limits", { monthlyBudget: null }));
    const status = async (who: typeof member) => (await who.try(team.model.script())).status;
    expect([await status(member), await status(team.admin)]).toEqual([402, 200]);
    expect(await team.limit(member, { monthlyBudget: null })).toMatchObject({ monthlyBudget: null });
    expect(await status(member)).toBe(200);
    expect(await team.limit(member, { monthlyBudget: "default" })).not.toHaveProperty("monthlyBudget");
    expect(await status(member)).toBe(402);
  });
});
