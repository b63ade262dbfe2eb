// What can happen between a message's arrival and the commit that starts its run.
import { EventEmitter, once } from "node:events";
import { describe, expect, test, vi } from "vitest";
import { changeChat, deleteChat } from "../../lib/chats/change-chat.ts";
import { chatIdTaken } from "../../lib/protocol/errors.ts";
import { afterWriting, endingOf, type Tap, useRig } from "../support/agent-rig.ts";
import { DATABASES } from "../support/database.ts";

/** Holds back the statement that stores the run with this id. */
function holdingRun(runId: string) {
  const gate = new EventEmitter();
  const [reached, released] = [once(gate, "reached"), once(gate, "released")];
  const tap: Tap = async (statement, parameters, run) => {
    if (statement.includes("insert into runs") && parameters.includes(runId))
      await Promise.all([gate.emit("reached"), released]);
    return run();
  };
  return { tap, reached, release: () => gate.emit("released") };
}

describe.each(DATABASES)("a message that is being accepted, on the %s database", (kind) => {
  const rig = useRig(kind);

  test.each(["mine", undefined])("is kept and not answered after a Stop for the run %s", async (runId) => {
    const { tap, reached, release } = holdingRun("mine");
    const chat = await rig.ownChat({}, tap);
    const sending = chat.send("Keep this.", { runId: "mine" });
    await reached;
    const stopping = chat.commands.stop(runId);
    release();
    expect([endingOf(await stopping), endingOf(await sending)]).toEqual(["cancelled: user", "cancelled: user"]);
    expect(chat.script.requests).toEqual([]);
    expect((await chat.goesOn()).prompt).toContain("Keep this.");
  });

  test("has its first step prepared meanwhile, which is dropped unsent if the message is refused", async () => {
    const { tap, reached, release } = holdingRun("second");
    const chat = await rig.ownChat({}, tap);
    await chat.send();
    const steps = new EventEmitter();
    const prepared = once(steps, "prepared");
    async function retell({ signal }, branch) {
      steps.emit("prepared", signal);
      return branch;
    }
    const sending = chat.agent
      .with({ extensions: [{ retell }] })
      .chat(chat.id, "user")
      .prompt({ runId: "second", message: { parts: [{ type: "text", text: "Again." }] } });
    const [[signal]] = await Promise.all([prepared, reached]);
    await deleteChat(rig.database, "user", chat.id, async () => {});
    expect(signal.aborted).toBe(false);
    release();
    await expect(sending).rejects.toMatchObject({ code: "not-found" });
    expect([signal.aborted, chat.script.requests.length]).toEqual([true, 1]);
  });

  test("is not told to a program's system function if it is refused", async () => {
    const chat = await rig.ownChat({}, undefined);
    await chat.send();
    const system = vi.fn(() => "Be brief.");
    const message = { parts: [{ type: "text" as const, text: "Mine now." }] };
    const sending = rig.newAgent().with({ system }).chat(chat.id, "other").prompt({ message });
    await expect(sending).rejects.toThrow(chatIdTaken().message);
    expect(system).not.toHaveBeenCalled();
  });

  test("is stopped although it arrives after Stop has given up waiting, but not by another person's Stop", async () => {
    const chat = await rig.ownChat({}, undefined);
    const early = [chat.commands.stop("late"), chat.agent.chat(chat.id, "other").stop("theirs")];
    await Promise.all(early.map((stopping) => expect(stopping).rejects.toMatchObject({ code: "not-found" })));
    expect(endingOf(await chat.send("Slow upload.", { runId: "late" }))).toBe("cancelled: user");
    expect(chat.script.requests).toEqual([]);
    expect(endingOf(await chat.send("Next.", { runId: "theirs" }))).toBe("completed");
  });

  test("does not bring back a chat that is deleted meanwhile", async () => {
    const { tap, reached, release } = holdingRun("second");
    const chat = await rig.ownChat({}, tap);
    await chat.send();
    const sending = chat.begin("Again.", { runId: "second" });
    await reached;
    await deleteChat(rig.database, "user", chat.id, () => chat.commands.stop());
    release();
    const deleted = { code: "not-found", facts: { deleted: true } };
    await expect(sending).rejects.toMatchObject(deleted);
    await expect(chat.commands.transcript()).rejects.toMatchObject(deleted);
    await expect(chat.begin("From an old tab.", { existing: true })).rejects.toMatchObject(deleted);
    await expect(chat.agent.chat(chat.id, "other").transcript()).rejects.toMatchObject({ facts: undefined });
    expect(endingOf(await chat.send("A new chat with the old id."))).toBe("completed");
  });

  test("finds a chat deleted, and not empty, if that happens while its transcript is read", async () => {
    let deletes = false;
    const chat = await rig.ownChat({}, async (statement, _, run) => {
      if (deletes && statement.includes("with recursive branch"))
        await deleteChat(rig.database, "user", chat.id, async () => {});
      return run();
    });
    await chat.send();
    deletes = true;
    await expect(chat.commands.transcript()).rejects.toMatchObject({ facts: { deleted: true } });
  });

  test("is stored by the first statement that names its chat, if the chat is new", async () => {
    const statements: string[] = [];
    let chatId: string | undefined;
    const chat = await rig.ownChat({}, (statement, parameters, run) => {
      if (chatId && parameters.includes(chatId)) statements.push(statement);
      return run();
    });
    chatId = chat.id;
    await chat.send();
    expect(statements[0]).toContain("insert into runs");
  });

  test("gets the options and history of a chat that this process has not seen, and not another person's", async () => {
    const chat = await rig.ownChat({}, undefined);
    await changeChat(rig.database, "user", chat.id, { instructions: "Speak like a sailor." });
    await chat.send("The first.");
    expect(chat.script.requests[0]!.prompt).toContain("like a sailor");
    const message = { parts: [{ type: "text" as const, text: "Mine now." }] };
    await expect(rig.newAgent().chat(chat.id, "other").prompt({ message })).rejects.toThrow(chatIdTaken().message);
    chat.agent = rig.newAgent();
    expect((await chat.goesOn()).prompt).toContain("The first.");
  });

  test("has its files attached by the commit that stores its run", async () => {
    let attached: unknown;
    const look = async () => {
      attached = await rig.database.prepared("select name from files where chat_id = $1", [chat.id]);
    };
    const chat = await rig.ownChat({}, afterWriting("run.started", look));
    const file = { type: "file" as const, filename: "notes.txt", url: "data:text/plain,Hello" };
    await chat.send("", { message: { parts: [{ type: "text", text: chat.id }, file] } });
    expect(attached).toEqual([["notes.txt"]]);
  });
});
