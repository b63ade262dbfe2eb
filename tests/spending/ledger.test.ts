import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { writeLedger } from "../../lib/spending/write-ledger.ts";
import { DATABASES } from "../support/database.ts";
import { breakOff, hang, refuse, silence } from "../support/model-server.ts";
import { endingOf } from "../support/view.ts";
import { BY_OUTPUT, useTeam, using } from "./support.ts";

describe.each(DATABASES)("%s", (kind) => {
  const team = useTeam(kind);

  test("a price is the provider's word, else the administrator's, else unknown, and 0 is one", async () => {
    const member = await team.member();
    const counts = { prompt_tokens: 1000, completion_tokens: 200 };
    const details = { prompt_tokens_details: { cached_tokens: 600, cache_write_tokens: 100 } };
    const script = team.model.script();
    const costOf = async (usage: object) => (await member.run(script.add(using(usage)), { model: "odd" })).cost;
    expect(await costOf(counts)).toBeUndefined();
    expect((await member.ok("GET", "/api/usage")).rows[0]).toMatchObject({ usd: null, unpricedRequests: 1 });
    await team.price("odd", { input: 2, output: 10, cachedInput: 0.5, cacheWrite: 4 });
    expect(await costOf({ ...counts, ...details })).toEqual({ usd: 0.0033, estimated: false });
    expect(await costOf({ ...counts, cost: 0.5 })).toEqual({ usd: 0.5, estimated: false });
    await team.price("odd", { provider: "environment", input: 0, output: 0 });
    expect(await costOf(counts)).toEqual({ usd: 0, estimated: false });
    await team.admin.ok("DELETE", "/api/prices?model=odd&provider=environment");
    expect((await costOf(counts)).usd).toBe(0.004);
    expect((await member.ok("GET", `/api/chats/${script.tag}/cost`)).cost).toEqual({ usd: 0.5073, estimated: true });
    expect((await team.admin.ok("GET", "/api/prices")).models).toEqual([
      {
        provider: "environment",
        providerName: expect.any(String),
        model: "main",
        price: BY_OUTPUT,
        source: "administrator",
      },
      { provider: "environment", providerName: expect.any(String), model: "task" },
    ]);
  });

  test("a tenth and two tenths are three tenths, in the receipt and in the ledger", async () => {
    const member = await team.member();
    const script = team.model.script(using({ cost: 0.1 }, ["list_files", {}]), using({ cost: 0.2 }));
    expect([(await member.run(script)).cost.usd, (await member.spent()).usd]).toEqual([0.3, 0.3]);
  });

  test("a running request is in the ledger, agrees with its receipt after Stop, and outlives chat and person", async () => {
    await team.price("both", { input: 7, output: 13 });
    const member = await team.member();
    const script = team.model.script(hang("Many words, and no count of them."));
    const running = member.run(script, { model: "both" });
    const stored = "select output_tokens::int from ledger where payer_id = $1";
    await expect.poll(() => team.parts.database.prepared(stored, [member.id])).toEqual([[9]]);
    await member.ok("POST", `/api/chat/${script.tag}/stop`);
    const { usage, cost } = await running;
    expect(cost).toEqual({ usd: (usage.inputTokens * 7 + 9 * 13) / 1e6, estimated: true });
    await member.ok("DELETE", `/api/chats/${script.tag}`);
    const total = { usd: cost.usd, inputTokens: usage.inputTokens, outputTokens: 9, requests: 1, estimatedRequests: 1 };
    expect(await member.spent()).toMatchObject(total);
    await member.run(script, { model: "main" });
    expect((await member.ok("GET", `/api/chats/${script.tag}/cost`)).cost.usd).toBe(0.005);
    await team.admin.ok("DELETE", `/api/users/${member.id}`);
    const { rows } = await team.admin.ok("GET", "/api/usage?everyone=1");
    const kept = rows.find((row) => row.model === "both");
    expect([kept.usd, kept.name, kept.email]).toEqual([cost.usd, undefined, undefined]);
  });

  test("what was refused costs nothing, even if Stop ends the wait for another try; what was read does", async () => {
    await team.price("reader", { input: 1000, output: 0 });
    const member = await team.member();
    const [refused, busy] = [refuse(401, "No."), refuse(429, "Later.", { "retry-after": "30" })];
    const script = team.model.script(refused, busy, silence, breakOff("Half"));
    const run = () => member.run(script, { model: "reader" });
    const stop = () => member.ok("POST", `/api/chat/${script.tag}/stop`);
    expect((await run()).cost.usd).toBe(0);
    const waiting = run();
    const refusals = "select count(*)::int from ledger where payer_id = $1 and refused";
    await expect.poll(() => team.parts.database.prepared(refusals, [member.id])).toEqual([[2]]);
    await stop();
    expect([(await waiting).cost.usd, (await member.ok("GET", "/api/usage")).rows]).toEqual([0, []]);
    const unanswered = run();
    await script.arrived(2);
    await stop();
    const receipts = [await unanswered, await run()];
    expect(receipts.map(({ cost }) => cost.usd > 0 && cost.estimated)).toEqual([true, true]);
    expect((await member.spent()).inputTokens).toBe(receipts[0].usage.inputTokens + receipts[1].usage.inputTokens);
  });

  test("titles, summaries, sub-agents and a provider's Test are counted", async () => {
    const member = await team.member();
    const child = team.model.script(using({ completion_tokens: 200 }));
    const script = team.model.script(using({ completion_tokens: 100 }, ["delegate", { task: child.tag }]), using({}));
    const receipt = await member.run(script);
    expect([receipt.cost.usd, receipt.calls[0].child.cost.usd]).toEqual([0.3, 0.2]);
    await (await script.task.arrived()).closed;
    await member.run(script);
    await member.ok("POST", `/api/chat/${script.tag}/compact`);
    await team.admin.ok("POST", "/api/providers/test", { id: "environment" });
    await team.parts.meter.flush();
    const purposes = "select distinct purpose from ledger where payer_id = $1 order by 1";
    const of = async (id: string) => (await team.parts.database.prepared(purposes, [id])).flat();
    expect([await of(member.id), await of("local")]).toEqual([["step", "summary", "title"], ["test"]]);
  });

  test("maxCost is the message's, else the person's, covers sub-agents, and says when it cannot work", async () => {
    const member = await team.member();
    const working = () =>
      Object.assign(team.model.script(), { otherwise: using({ completion_tokens: 400 }, ["list_files", {}]) });
    await member.ok("PATCH", "/api/me", { maxCost: 0.8 });
    const [usual, own] = [working(), working()];
    expect([endingOf(await member.run(usual)), usual.requests.length]).toEqual(["completed: cost-limit", 2]);
    expect([(await member.run(own, { maxCost: 1 })).cost.usd, own.requests.length]).toEqual([1.2, 3]);
    expect(endingOf(await member.run(own.add(using({ completion_tokens: 5000 }))))).toBe("completed");
    const child = working();
    const parent = team.model.script(using({ completion_tokens: 400 }, ["delegate", { task: child.tag }]));
    expect(endingOf(await member.run(parent))).toBe("completed: cost-limit");
    expect([parent.requests.length, child.requests.length]).toEqual([1, 1]);
    expect((await member.run(team.model.script(), { model: "unpriced" })).warnings.join()).toContain("has no price");
  });

  test("a row that is written again is counted once, on its own day, and a name stays text in CSV", async () => {
    const member = await team.member(undefined, "@Zoë");
    const key = {
      id: randomUUID(),
      payerId: member.id,
      day: "2024-02-29",
      provider: "p",
      model: '=1+1,"x"',
      purpose: "api",
    };
    for (const outputTokens of [5, 7, 7]) {
      const charge = {
        usage: { inputTokens: 1, outputTokens, estimated: false },
        cost: { usd: 1e-7, estimated: false },
      };
      await writeLedger(team.parts.database, [{ key, charge, refused: false }]);
    }
    expect((await member.spent()).requests).toBe(0);
    expect((await member.ok("GET", "/api/budget")).spent).toBe(0);
    const { text } = await team.admin.request("GET", "/api/usage?to=2024-02-29&everyone=1&format=csv");
    expect(text.trim().split("\n").slice(1)).toEqual([
      `2024-02-29,${member.id},'@Zoë,${member.id}@example.test,p,"'=1+1,""x""",1,0,0,1,0,7,0,0.0000001`,
    ]);
  });

  test("bad input is named, and changes nothing", async () => {
    const member = await team.member();
    const state = () => Promise.all(["prices", "limits", "users"].map((path) => team.admin.ok("GET", `/api/${path}`)));
    const before = await state();
    const cases: [string, string, object | undefined, number, string][] = [
      ["PUT", "/api/prices", { model: "main", input: -1, output: 1 }, 400, '"input"'],
      ["PUT", "/api/prices", { model: "main", input: 1 }, 400, '"output"'],
      ["PUT", "/api/prices", { provider: "nobody", model: "main", input: 1, output: 1 }, 404, "nobody"],
      ["DELETE", "/api/prices?model=never", undefined, 404, "never"],
      ["PATCH", "/api/limits", { monthlyBudget: "5" }, 400, '"monthlyBudget"'],
      ["PATCH", `/api/users/${member.id}`, { monthlyBudget: -1, admin: true }, 400, '"monthlyBudget"'],
      ["PATCH", `/api/users/${member.id}`, { monthlyBudget: 1, models: "main" }, 400, '"models"'],
      ["PATCH", "/api/users/nobody", { monthlyBudget: 1 }, 404, "no such account"],
      ["POST", "/api/run", { text: "Hi", maxCost: 0 }, 400, '"maxCost"'],
      ["GET", "/api/usage?from=2025-02-30", undefined, 400, '"from"'],
      ["GET", "/api/usage?from=2025-02-03&to=2025-02-02", undefined, 400, '"from"'],
    ];
    for (const [method, path, body, status, named] of cases) {
      const reply = await team.admin.request(method, path, body);
      expect([reply.status, reply.json.error.message], path).toEqual([status, expect.stringContaining(named)]);
    }
    expect(await state()).toEqual(before);
    expect((await member.request("GET", "/api/usage?everyone=1")).status).toBe(403);
  });
});
