import { describe, expect, test } from "vitest";
import { hang, refuse, type Step, say, silence } from "../../support/model-server.ts";
import { offline, online, only, openTab, stalled, useServer } from "./support.ts";

const server = useServer();

/** A chat with one finished turn. */
async function begunChat(...steps: Step[]) {
  const script = server.model.script(say("First."), ...steps);
  const tab = await openTab(script.tag);
  await tab.send(`Begin ${script.tag}`);
  return { script, tab };
}

/** The server gets the request, and the page no reply, to that or to anything after it. */
const losingTheReply: typeof online = async (request, deliver) => {
  await (await deliver()).text();
  server.network = offline;
  return offline(request, deliver);
};

describe("a first message in a project", () => {
  test("stays the project's through a failure and a reload, and begins its chat there", async () => {
    const project = await server.request("POST", "/api/projects", { name: "Tides", temperature: 0.3 });
    const script = server.model.script(say("High at noon."));
    const before = await openTab();
    const begun = before.page.newChatIn(project.id);
    begun.draft.set({ text: script.tag, files: [] });
    server.network = offline;
    await before.page.submit(begun);
    expect(before.page.newChatSession()).toBe(before.session);
    before.close();

    server.network = online;
    const { page, box } = await openTab();
    expect(box()).toBe("");
    const session = page.newChatIn(project.id);
    expect(session.draft.get().text).toBe(script.tag);
    await page.saveOptions(session, { maxOutputTokens: 500 });
    await page.refresh(session);
    await page.submit(session);
    expect(await server.request("GET", `/api/chat/${session.id}`)).toMatchObject({
      projectId: project.id,
      options: { temperature: 0.3, maxOutputTokens: 500 },
    });
    expect(page.newChatIn(project.id)).not.toBe(session);
  });

  test("comes back to its box if the project was deleted meanwhile", async () => {
    const project = await server.request("POST", "/api/projects", { name: "Gone" });
    const { page } = await openTab();
    const session = page.newChatIn(project.id);
    session.draft.set({ text: "Hard-won words", files: [] });
    await server.request("DELETE", `/api/projects/${project.id}`);
    await page.submit(session);
    expect(session.draft.get().text).toBe("Hard-won words");
    expect(session.state.get()).toMatchObject({ deleted: false, problem: expect.stringContaining("project") });
  });
});

describe("a message", () => {
  test("is kept while the network stalls, and is in the box after its tab has closed", async () => {
    const { script, tab } = await begunChat();
    server.network = only("/api/chat", stalled);
    void tab.send("Hard-won words");
    expect(tab.box()).toBe("");
    tab.close();
    expect((await openTab(script.tag)).box()).toBe("Hard-won words");
  });

  test("leaves nothing in the browser once the server has it", async () => {
    await begunChat();
    expect(Object.keys(localStorage)).toEqual([]);
  });

  test("whose reply was lost leaves the box again, with its notice, but what was typed since stays", async () => {
    const { tab } = await begunChat(say("Second."));
    server.network = losingTheReply;
    await tab.send("Stored after all");
    expect([tab.box(), tab.state().problem]).toEqual(["Stored after all", expect.stringContaining("Not sent")]);
    tab.type("Stored after all\n\nAnd more");
    server.network = online;
    tab.fire("online");
    await tab.sees("Second.");
    await expect.poll(tab.box).toBe("And more");
    expect(tab.state().problem).toBeUndefined();
  });

  test("whose reply was lost is not stored twice when it is sent again", async () => {
    const { script, tab } = await begunChat(say("Second."));
    server.network = losingTheReply;
    await tab.send("Only once");
    server.network = online;
    await tab.page.submit(tab.session);
    expect([script.requests.length, tab.state().turns.length]).toEqual([2, 2]);
    expect([tab.box(), tab.state().problem]).toEqual(["", undefined]);
  });

  test("that is stopped before it arrives comes back, and can be sent again", async () => {
    const { tab } = await begunChat(say("Second."));
    server.network = only("/api/chat", stalled);
    const sending = tab.send("Too slow");
    await Promise.all([tab.page.stop(tab.session), sending]);
    expect([tab.box(), tab.state().turns.length, tab.state().problem]).toEqual(["Too slow", 1, undefined]);
    server.network = online;
    await tab.page.submit(tab.session);
    expect(tab.receipt()?.status).toBe("completed");
  });

  test("to a chat that was deleted elsewhere is kept, and does not make the chat anew", async () => {
    const { script, tab } = await begunChat();
    await server.request("DELETE", `/api/chats/${script.tag}`);
    await tab.send("Still there?");
    expect(tab.state()).toMatchObject({ deleted: true, turns: [] });
    expect([tab.box(), script.requests.length]).toEqual(["Still there?", 1]);
    expect((await tab.reload()).state().deleted).toBe(true);
    expect((await openTab("never-used")).state().deleted).toBe(false);
  });

  test("goes with the person's time zone", async () => {
    let sent: unknown;
    server.network = only("/api/chat", async (request, deliver) => {
      sent = await request.clone().json();
      return deliver();
    });
    await begunChat();
    expect(sent).toMatchObject({ timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone });
  });
});

test("an edit that fails stays an edit, also through a reload", async () => {
  const { script, tab } = await begunChat(say("Again."));
  const [turn] = tab.state().turns;
  server.network = offline;
  await tab.page.editMessage(tab.session, turn!, `Better ${script.tag}`);
  server.network = online;
  const again = await tab.reload();
  expect([again.box(), again.session.edits.get()]).toEqual(["", { [turn!.runId]: `Better ${script.tag}` }]);
  await again.page.editMessage(again.session, again.state().turns[0]!, `Better ${script.tag}`);
  expect([again.state().turns.length, again.session.edits.get()]).toEqual([1, {}]);
  await again.sees("Again.");
});

test("a command that fails and a queued message stay apart", async () => {
  const { script, tab } = await begunChat(say("Second."));
  await script.task.arrived(0);
  await tab.send("More");
  script.task.add(silence);
  const compacting = tab.send("/compact keep x");
  const summary = await script.task.arrived(1);
  await tab.send("Next question");
  refuse(401, "No")(summary);
  await compacting;
  const again = await tab.reload();
  expect([again.box(), again.state().outbox]).toMatchObject([
    "/compact keep x",
    [{ text: "Next question", state: "held" }],
  ]);
  again.page.editOutgoing(again.session, again.state().outbox[0]!);
  expect([again.box(), again.state().outbox]).toMatchObject(["Next question", [{ text: "/compact keep x" }]]);
});

test("Retry takes a steer along", async () => {
  const { script, tab } = await begunChat(hang("Working"), refuse(401, "No"), say("In blue."));
  const sending = tab.send("Paint it");
  await tab.sees("Working");
  await tab.send("Make it blue");
  script.requests[1]!.finish();
  await sending;
  await tab.page.regenerate(tab.session, tab.state().turns.at(-1)!);
  expect(script.requests[3]!.prompt).toContain("Make it blue");
  await tab.sees("Make it blue");
});

describe("a new chat", () => {
  test("has its choices and its draft after a reload", async () => {
    const tab = await openTab();
    const choices = { model: "other", instructions: "Be brief.", onDisconnect: "continue" } as const;
    await tab.page.saveOptions(tab.session, choices);
    tab.type("Half a thought");
    const again = await tab.reload();
    await expect.poll(() => again.state().options).toMatchObject(choices);
    expect(again.box()).toBe("Half a thought");
  });

  test("is each tab's own", async () => {
    const one = await openTab();
    one.type("One");
    const two = await openTab();
    expect(two.box()).toBe("");
    two.type("Two");
    expect([(await one.reload()).box(), (await two.reload()).box()]).toEqual(["One", "Two"]);
  });

  test("leads back to a first message that failed, here and in the next tab", async () => {
    const tab = await openTab();
    server.network = offline;
    const sending = tab.send("Stranded");
    tab.page.settleNewChat(tab.session);
    expect(tab.page.newChatSession()).not.toBe(tab.session);
    await sending;
    expect(tab.page.newChatSession()).toBe(tab.session);
    tab.close();
    expect((await openTab()).box()).toBe("Stranded");
  });

  test("lists what a crashed tab left, and not what an open one holds", async () => {
    const [open, crashed] = [await openTab(), await openTab()];
    open.type("Mine");
    crashed.type("Orphaned");
    crashed.crash();
    const { page } = await openTab();
    await expect.poll(page.unsentChats).toEqual([{ id: crashed.session.id, text: "Orphaned", files: [] }]);
  });
});

test("the first release's drafts are read", async () => {
  localStorage.setItem("saywhen:draft::new", '{"text":"For a new chat","files":[]}');
  localStorage.setItem("saywhen:draft::old", '{"text":"For an old one","files":[]}');
  expect([(await openTab()).box(), (await openTab("old")).box()]).toEqual(["For a new chat", "For an old one"]);
});

describe("attachments", () => {
  test("keep their order, and a message without text waits for them", async () => {
    const { script, tab } = await begunChat(say("Read."));
    let release = () => {};
    const released = new Promise<void>((resolve) => {
      release = resolve;
    });
    server.network = only("slow.txt", (_, deliver) => released.then(deliver));
    void tab.page.attach(tab.session, new File(["The slow one"], "slow.txt"));
    await tab.page.attach(tab.session, new File(["The quick one"], "quick.txt"));
    const sending = [tab.send(""), tab.send("")];
    expect(tab.state()).toMatchObject({ sendWhenReady: true, status: "idle" });
    release();
    await Promise.all(sending);
    expect(script.requests).toHaveLength(2);
    expect(script.requests[1]!.prompt).toMatch(/The slow one.*The quick one/s);
  });

  test("that are refused hold the message back until they are removed", async () => {
    const { script, tab } = await begunChat(say("Without."));
    server.network = only("lost.txt", offline);
    void tab.page.attach(tab.session, new File(["Lost"], "lost.txt"));
    await tab.send("See the file");
    expect([tab.box(), script.requests.length]).toEqual(["See the file", 1]);
    expect(tab.state().problem).toContain("not attached");
    tab.page.dropUpload(tab.session, tab.state().uploads[0]!.id);
    await tab.page.submit(tab.session);
    await tab.sees("Without.");
  });
});
