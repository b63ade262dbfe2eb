import { describe, expect, test } from "vitest";
import { createChatClient } from "../../../lib/client/react/chat-client.ts";
import { call, hang, type Step, say } from "../../support/model-server.ts";
import { online, openTab, useServer } from "./support.ts";

const server = useServer();
const STOPPED = { status: "cancelled", reason: "user" };
const ASK = call(["ask_user", { question: "Tea?" }]);

async function keptRunning(...steps: Step[]) {
  const script = server.model.script(...steps);
  await server.request("PATCH", `/api/chats/${script.tag}`, { onDisconnect: "continue" });
  return script;
}

describe("the page", () => {
  async function runningChat(...steps: Step[]) {
    const script = await keptRunning(hang("So far"), ...steps);
    const tab = await openTab(script.tag);
    const sending = tab.send(script.tag);
    await tab.sees("So far");
    return { script, tab, sending };
  }

  test("delivers a Stop that was pressed offline, and clears the error", async () => {
    const { script, tab } = await runningChat();
    server.goOffline();
    await tab.page.stop(tab.session);
    expect(tab.state()).toMatchObject({ stopping: true, outOfTouch: expect.stringContaining("can't be reached") });
    expect(script.requests[0]!.isOpen).toBe(true);
    server.network = online;
    tab.fire("online");
    await script.requests[0]!.closed;
    await expect.poll(tab.state).toMatchObject({ stopping: false, outOfTouch: undefined, problem: undefined });
    expect(tab.receipt()).toMatchObject(STOPPED);
  });

  test("delivers a Stop that a closed tab still owed", async () => {
    const { script, tab } = await runningChat();
    server.network = () => new Promise(() => {});
    void tab.page.stop(tab.session);
    server.network = online;
    const again = await tab.reload();
    await script.requests[0]!.closed;
    await expect.poll(again.receipt).toMatchObject(STOPPED);
  });

  test("sends a follow-up after a finished answer, without calling the reader to it", async () => {
    const { script, tab } = await runningChat(hang("Next"));
    expect(tab.session.reading?.byHand).toBe(true);
    await tab.send("And then?", { later: true });
    script.requests[0]!.finish();
    await tab.sees("Next");
    expect(tab.session.reading?.byHand).toBe(false);
  });

  test("gives a follow-up back after an answer that reached a limit", async () => {
    const { script, tab, sending } = await runningChat();
    await tab.send("And then?", { later: true });
    script.requests[0]!.finish("length");
    await sending;
    expect([tab.receipt()?.reason, tab.box(), script.requests.length]).toEqual(["length", "And then?", 1]);
  });

  test("answers a question", async () => {
    const script = server.model.script(ASK, say("Tea it is."));
    const tab = await openTab(script.tag);
    await tab.send(script.tag);
    await tab.page.answerHook(tab.session, tab.state().turns[0]!, tab.receipt()!.calls[0]!, { output: "Green" });
    expect(script.requests[1]!.prompt).toContain("Green");
    await tab.sees("Tea it is.");
  });

  test("shows less context after a compaction", async () => {
    const script = server.model.script(say("Long. ".repeat(2000)), (request) => {
      request.text("Short.");
      request.finish("stop", { prompt_tokens: 4000, completion_tokens: 2 });
    });
    const tab = await openTab(script.tag);
    await tab.send(script.tag);
    await script.task.arrived(0);
    await tab.send("More");
    expect(tab.state().context?.tokens).toBe(4002);
    script.task.add(say("The gist."));
    await tab.send("/compact");
    expect(tab.state().context!.tokens).toBeLessThan(2000);
  });
});

describe("the client of useSaywhenChat", () => {
  function openClient(id: string) {
    const client = createChatClient(id, "/api/");
    const sees = (text: string) => expect.poll(() => JSON.stringify(client.chat.messages)).toContain(text);
    return { ...client, hide: client.show(), sees, receipt: () => client.chat.lastMessage?.metadata };
  }

  test("puts the history before a message that is sent at once", async () => {
    const script = server.model.script(say("One."), say("Two."));
    await openClient(script.tag).sendMessage({ text: script.tag });
    const client = openClient(script.tag);
    await client.sendMessage({ text: "More" });
    expect(client.chat.messages.map(({ role }) => role)).toEqual(["user", "assistant", "user", "assistant"]);
  });

  test("resumes a running answer, and its Stop brings the marker to every reader", async () => {
    const script = server.model.script(hang("So far"));
    const sender = openClient(script.tag);
    const sending = sender.sendMessage({ text: script.tag });
    await sender.sees("So far");
    const watcher = openClient(script.tag);
    await expect.poll(() => watcher.chat.status).toBe("streaming");
    script.requests[0]!.text(", so good");
    await watcher.sees('"So far, so good"');
    await Promise.all([watcher.stop(), sending]);
    expect([watcher.receipt(), sender.receipt()]).toMatchObject([STOPPED, STOPPED]);
    expect([watcher.chat.status, watcher.chat.messages.length]).toEqual(["ready", 2]);
  });

  test("delivers a Stop that was pressed offline", async () => {
    const script = await keptRunning(hang("So far"));
    const client = openClient(script.tag);
    void client.sendMessage({ text: script.tag });
    await client.sees("So far");
    server.goOffline();
    const stopped = client.stop();
    await expect.poll(() => client.state.get().error?.message).toContain("can't be reached");
    server.network = online;
    await stopped;
    expect(client.receipt()).toMatchObject(STOPPED);
    expect([client.state.get().error, client.chat.error]).toEqual([undefined, undefined]);
  });

  test("continues by itself after an answer to a loaded run, and stops one that waits", async () => {
    const script = server.model.script(ASK, call(["fetch_url", { url: server.model.env.OPENAI_BASE_URL }]), ASK);
    await openClient(script.tag).sendMessage({ text: script.tag });
    const client = openClient(script.tag);
    await client.catchUp();
    async function waitingCall(at: number) {
      await expect.poll(() => [client.chat.status, client.receipt()?.calls[at]?.outcome]).toEqual(["ready", "waiting"]);
      return client.receipt()!.calls[at]!.id;
    }
    await client.chat.addToolOutput({ tool: "ask_user", toolCallId: await waitingCall(0), output: "Green" });
    await client.chat.addToolApprovalResponse({ id: await waitingCall(1), approved: false, reason: "Not today" });
    await waitingCall(2);
    expect(script.requests[2]!.prompt).toMatch(/Green.*Not today/s);
    await client.stop();
    expect(client.receipt()).toMatchObject(STOPPED);
  });
});
