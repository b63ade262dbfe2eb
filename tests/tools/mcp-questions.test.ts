import { expect, test } from "vitest";
import { begin, ended, newLab, newToolbox, outputOf } from "./support.ts";

async function setUp(questionMs = 60_000) {
  const lab = newLab();
  const toolbox = newToolbox({ lab: lab.entry }, { timing: { questionMs, headStartMs: 60_000 } });
  const [ask, write] = [await toolbox.tool("lab__ask"), await toolbox.tool("lab__write")];
  const inChat = (chatId, tool, input = {}) => begin(tool, { label: chatId, ...input }, { chatId });
  return { lab, toolbox, ask, write, inChat };
}

async function answered(call, content) {
  (await call.question()).answer(content);
  return JSON.parse((await call.result).output);
}

test("a question comes with its form, and is accepted with the form's defaults, or declined", async () => {
  const { ask } = await setUp();
  const schema = {
    type: "object",
    properties: { colour: { type: "string" }, gloss: { type: "boolean", default: true } },
  };
  const call = begin(ask, { schema });
  expect(await call.question()).toMatchObject({ message: "Which colour?", schema });
  expect(await answered(call, { colour: "red" })).toEqual({
    action: "accept",
    content: { colour: "red", gloss: true },
  });
  expect((await answered(begin(ask, { schema }), { gloss: null })).content).toEqual({});
  expect(await answered(begin(ask), undefined)).toEqual({ action: "decline" });
});

test("Stop cancels the question, and the same chat can ask again at once", async () => {
  const { lab, ask, inChat } = await setUp();
  const call = inChat("a", ask);
  await call.question();
  call.stop();
  await expect(call.result).rejects.toThrow("Stopped");
  await lab.saw("cancel", "a");
  expect(await answered(inChat("a", ask), { colour: "red" })).toMatchObject({ action: "accept" });
});

test("a first question waits until another chat's call is ruled out", async () => {
  const { lab, ask, write, inChat } = await setUp();
  const bystander = inChat("a", write, { hold: true });
  const asker = inChat("b", ask);
  await lab.saw("asked", "b");
  lab.release("a");
  expect(await answered(asker, { colour: "red" })).toMatchObject({ action: "accept" });
  expect(bystander.questions).toEqual([]);
});

test("if it cannot be ruled out, nobody is asked, and the repeated call gets its own connection", async () => {
  const { lab, ask, write, inChat } = await setUp(20);
  const bystander = inChat("a", write, { hold: true });
  const first = inChat("b", ask);
  expect((await first.result).output).toMatch(/"cancel".*make the call again/s);
  expect(await answered(inChat("b", ask, { label: "again" }), { colour: "red" })).toMatchObject({ action: "accept" });
  expect([bystander.questions, first.questions]).toEqual([[], []]);
  await ended((await lab.saw("started", "again")).pid);
  lab.release("a");
  expect((await bystander.result).output).toMatch(/^finished a/);
});

test("two chats each get their own question, while a third is not held up", async () => {
  const { ask, write, inChat } = await setUp();
  const a = inChat("a", ask, { text: "For a?" });
  await a.question();
  const b = inChat("b", ask, { text: "For b?" });
  expect((await b.question()).message).toBe("For b?");
  expect((await inChat("c", write).result).output).toBe("finished c");
  expect((await answered(b, { colour: "blue" })).content).toEqual({ colour: "blue" });
  expect((await answered(a, { colour: "amber" })).content).toEqual({ colour: "amber" });
  expect(a.questions).toHaveLength(1);
});

test("two chats that call a new tool at the same moment each get their own question", async () => {
  const { ask, inChat } = await setUp();
  const calls = ["a", "b"].map((chatId) => inChat(chatId, ask, { text: `For ${chatId}?` }));
  const questions = await Promise.all(calls.map((call) => call.question()));
  expect(questions.map(({ message }) => message)).toEqual(["For a?", "For b?"]);
});

test("the late question of a stopped call does not reach the chat whose call is running", async () => {
  const { lab, ask, write, inChat } = await setUp(20);
  const stopped = inChat("a", ask, { hold: true });
  await lab.saw("started", "a");
  stopped.stop();
  const bystander = inChat("b", write, { hold: true });
  await lab.saw("started", "b");
  lab.release("a");
  await lab.saw("cancel", "a");
  expect([stopped.questions, bystander.questions]).toEqual([[], []]);
});

test("a withdrawn question does not fall to the chat whose call is left", async () => {
  const { lab, toolbox, write, inChat } = await setUp();
  const bystander = inChat("a", write, { hold: true });
  await inChat("b", await toolbox.tool("lab__withdraw")).result;
  lab.release("a");
  await bystander.result;
  expect(bystander.questions).toEqual([]);
});

test("another chat's Stop of a tool that does not ask costs no question", async () => {
  const { lab, ask, write, inChat } = await setUp();
  await outputOf(write);
  const stopped = inChat("a", write, { hold: true });
  await lab.saw("started", "a");
  stopped.stop();
  await lab.saw("cancelled", "a");
  expect(await answered(inChat("b", ask), { colour: "red" })).toMatchObject({ action: "accept" });
});
