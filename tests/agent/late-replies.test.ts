// The database did as it was asked, but the owner hears of it late, or never.
import { describe, expect, test } from "vitest";
import { afterWriting, endingOf, outcomesOf, type Tap, textOf, useRig } from "../support/agent-rig.ts";
import { call, type ModelRequest, say } from "../support/model-server.ts";
import { hasPostgres } from "../support/postgres.ts";

const outage = () => Object.assign(new Error("The connection was reset."), { code: "ECONNRESET" });

describe.runIf(hasPostgres)("an owner", () => {
  const rig = useRig("server");

  test("that was frozen just after storing a call's start does not run it once Stop has returned", async () => {
    const stopElsewhere = () => rig.newAgent().chat(chat.id, "user").stop();
    const chat = await rig.ownChat({}, afterWriting("call.started", stopElsewhere), call(["write", { label: "a" }]));
    const receipt = await chat.send();
    expect([endingOf(receipt), outcomesOf(receipt), chat.calls]).toEqual(["cancelled: user", ["interrupted"], []]);
  });

  test("whose first try at a delta arrives after the part was written stores the text once", async () => {
    let firstTry: (() => Promise<unknown>) | undefined;
    const delaysFirstDelta: Tap = async (statement, _, run) => {
      if (firstTry || !statement.includes("insert into deltas")) return run();
      firstTry = run;
      throw outage();
    };
    const speaksAndCalls = (request: ModelRequest) => {
      request.text("Once.");
      call(["write", { label: "a", mode: "hold" }])(request);
    };
    const chat = await rig.ownChat({}, delaysFirstDelta, speaksAndCalls);
    const reader = await chat.begin();
    await chat.saw("start a");
    await firstTry!();
    expect(textOf(await chat.last())).toBe("Once.");
    await rig.newAgent().chat(chat.id, "user").stop();
    await reader.end();
  });

  test("that never heard that its run was blocked ends its stream when another has taken the run up", async () => {
    const answerElsewhere = async () => {
      const { calls } = (await chat.last()).metadata!;
      const other = rig.newAgent().chat(chat.id, "user");
      await other.answer(new Map([[calls[0]!.id, { approved: true }]]));
      throw outage();
    };
    const steps = [call(["publish", { label: "a", mode: "hold" }]), say("Done.")];
    const chat = await rig.ownChat({}, afterWriting("run.blocked", answerElsewhere), ...steps);
    await (await chat.begin()).finished;
    chat.release("a");
    await expect.poll(async () => endingOf((await chat.last()).metadata!)).toBe("completed");
    expect(chat.calls).toEqual(["start a", "effect a"]);
  });
});
